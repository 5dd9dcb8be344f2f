//! The server answers its own page, and nothing else.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;
use tungstenite::Message;

use super::game;
use super::sitting::Sitting;
use super::tab::{Tab, connect, parts_of};

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

#[test]
fn a_request_needs_the_token_the_host_and_the_origin_and_gets_no_file() {
    let sandbox = game("normal", "");
    let (sitting, other) = (Sitting::start(&sandbox, &[]), game("normal", ""));
    let (host, query) = parts_of(&sitting);
    let status = |line: &str, headers: &str| {
        let (mut stream, mut reply) = (connect(host), String::new());
        write!(stream, "{line} HTTP/1.1\r\n{headers}\r\n").unwrap();
        BufReader::new(stream).read_line(&mut reply).unwrap();
        reply.split(' ').nth(1).unwrap().parse::<u32>().unwrap()
    };
    let stale = parts_of(&Sitting::start(&other, &[])).1.to_owned();
    let (page, socket) = (&*format!("GET /{query}"), &*format!("GET /socket{query}"));
    let own = &*format!("Host: {host}\r\n");
    let from = |origin: &str| format!("{own}{UPGRADE}Origin: {origin}\r\n");
    let elsewhere = host.replace("127.0.0.1", "elsewhere.test");
    for (line, headers, expected) in [
        (page, own, 200),
        (page, &own.replace("127.0.0.1", "localhost"), 200),
        (socket, &from(&format!("http://{host}")), 101),
        ("GET /", own, 403),
        ("GET /?token=", own, 403),
        (&format!("GET /{stale}"), own, 403),
        ("GET /socket", &from(&format!("http://{host}")), 403),
        (page, &format!("Host: {elsewhere}\r\n"), 403),
        (socket, &from(&format!("http://{host}")).replace(host, &elsewhere), 403),
        (page, &format!("{own}Origin: http://{elsewhere}\r\n"), 403),
        (socket, &from(&format!("http://{elsewhere}")), 403),
        (socket, &from("http://127.0.0.1:1"), 403),
        (socket, &from("null"), 403),
        (socket, &format!("{own}{UPGRADE}"), 403),
        (&format!("POST /{query}"), own, 405),
        (&format!("GET /game.toml{query}"), own, 404),
        (&format!("GET /../game.toml{query}"), own, 404),
        (&format!("GET /playtest/events.jsonl{query}"), own, 404),
    ] {
        assert_eq!(status(line, headers), expected, "{line}\n{headers}");
    }
}

#[test]
fn a_message_that_no_page_sends_closes_its_socket_and_harms_no_try() {
    let sandbox = game("ambush", "");
    let sitting = Sitting::start(&sandbox, &[]);
    let long = json!({ "type": "play", "until": 50, "padding": "x".repeat(5000) }).to_string();
    for message in [
        Message::text(long),
        Message::text("{"),
        Message::text(r#"{"type":"play","until":-1}"#),
        Message::binary(vec![1]),
    ] {
        let mut tab = Tab::open(&sitting);
        assert_eq!(tab.tick(), 0);
        tab.socket.send(message).unwrap();
        let error = std::iter::repeat_with(|| tab.socket.read()).find_map(Result::err).unwrap();
        assert!(!error.to_string().contains("temporarily"), "the socket stayed open: {error}");
    }
    let mut tab = Tab::open(&sitting);
    tab.play(
        u32::MAX.into(),
        json!({ "heading": i32::MIN, "turns": -128, "presses": [[255], []], "held": [255] }),
    );
    assert_eq!(tab.tick(), 60, "one message plays a second at most");
    tab.play_to_the_end();
    super::assert_replays(&sandbox, 1);
}
