//! Stands in for the page, and plays as fast as the host answers.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use super::sitting::Sitting;

pub struct Tab {
    pub socket: WebSocket<TcpStream>,
    /// The last `begin`.
    pub begun: Value,
    pub frame: Value,
}

/// Its host with the port, and its query with the token.
pub fn parts_of(sitting: &Sitting) -> (&str, &str) {
    sitting.address.strip_prefix("http://").unwrap().split_once('/').unwrap()
}

pub fn connect(host: &str) -> TcpStream {
    assert!(host.starts_with("127.0.0.1:"), "{host}");
    let stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

impl Tab {
    pub fn open(sitting: &Sitting) -> Self {
        let (host, query) = parts_of(sitting);
        let mut request = format!("ws://{host}/socket{query}").into_client_request().unwrap();
        request.headers_mut().insert("Origin", format!("http://{host}").parse().unwrap());
        let (socket, _) = tungstenite::client(request, connect(host)).unwrap();
        let mut tab = Self { socket, begun: Value::Null, frame: Value::Null };
        tab.hear("begin");
        tab
    }

    pub fn say(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    /// The next message of this type.
    #[track_caller]
    pub fn hear(&mut self, kind: &str) -> Value {
        loop {
            let Message::Text(text) = self.socket.read().expect(kind) else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == "begin" {
                (self.frame, self.begun) = (message["frame"].clone(), message.clone());
            }
            if message["type"] == kind {
                return message;
            }
        }
    }

    pub fn tick(&self) -> u64 {
        self.frame["tick"].as_u64().unwrap()
    }

    /// The place of one of the player's moves.
    pub fn own_move(&self, name: &str) -> usize {
        let moves = self.begun["setting"]["moves"].as_array().unwrap();
        moves.iter().position(|it| it["name"] == name).expect(name)
    }

    /// Plays so many ticks with these controls, and gives the reply.
    pub fn play(&mut self, ticks: u64, mut controls: Value) -> Value {
        controls["type"] = "play".into();
        (controls["serial"], controls["until"]) =
            (self.begun["serial"].clone(), (self.tick() + ticks).into());
        self.say(controls);
        let reply = self.hear("frames");
        self.frame = reply["frames"].as_array().unwrap().last().unwrap().clone();
        reply
    }

    /// Presses each of its moves in turn, and moves about, until the last frame.
    pub fn play_to_the_end(&mut self) {
        let moves = self.begun["setting"]["moves"].as_array().unwrap().len() as u64;
        for step in 0_u64.. {
            let controls = json!({
                "heading": (step % 4 > 0).then_some(step * 47), "runs": step % 5 == 0, "blocks": step % 7 == 0,
                "presses": if step % 3 == 0 { vec![[step / 3 % moves]] } else { vec![] }, "turns": u8::from(step % 11 == 0),
            });
            if self.play(17, controls)["is_over"] == true {
                break;
            }
        }
    }

    pub fn retry(&mut self) {
        self.say(json!({ "type": "retry" }));
        while self.hear("begin")["starts"] != true {}
    }
}
