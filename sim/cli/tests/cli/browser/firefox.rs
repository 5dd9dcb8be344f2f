//! Drives Firefox with WebDriver BiDi, over a socket on 127.0.0.1.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use super::{Driver, PATIENCE, PAUSE};

/// Debian's name for it comes first.
const LAUNCH: &str = r#"exec "$(command -v firefox-esr || echo firefox)" "$@""#;
/// They keep Firefox off the network, and its pages light.
const PREFERENCES: &str = r#"
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("layout.css.prefers-color-scheme.content-override", 1);
"#;
/// BiDi tells of no request that is refused or finds no file, so each page reports its own.
const WATCH_REQUESTS: &str = "() => {
    addEventListener('securitypolicyviolation', (it) => console.error('request for ' + it.blockedURI));
    addEventListener('error', (it) => it.target !== window && console.error('request for ' + (it.target.src ?? it.target.href)), true);
}";

pub struct Firefox {
    socket: WebSocket<TcpStream>,
    events: Vec<Value>,
    /// The tab.
    context: Value,
    calls: u64,
    _process: Process,
}

/// Ends with its owner, even one that never finished starting.
struct Process {
    child: Child,
    home: TempDir,
}

impl Process {
    fn start() -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("user.js"), PREFERENCES).unwrap();
        let child = Command::new("sh")
            .args(["-c", LAUNCH, "sh", "--headless", "--no-remote", "--remote-debugging-port=0"])
            .arg("--profile")
            .arg(home.path())
            .env("HOME", home.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(home.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        Self { child, home }
    }

    /// The port that it chose, once it listens.
    fn port(&mut self) -> u16 {
        let read = |name| fs::read_to_string(self.home.path().join(name)).unwrap_or_default();
        for _ in 0..PATIENCE.div_duration_f32(PAUSE) as u32 {
            if let Ok(server) = serde_json::from_str::<Value>(&read("WebDriverBiDiServer.json")) {
                return server["ws_port"].as_u64().unwrap() as u16;
            }
            if self.child.try_wait().unwrap().is_some() {
                break;
            }
            thread::sleep(PAUSE);
        }
        panic!("Firefox did not start. Is `firefox-esr` or `firefox` on the PATH?\n{}", read("log"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Firefox {
    pub fn start() -> Self {
        let mut process = Process::start();
        let address = format!("127.0.0.1:{}", process.port());
        let stream = TcpStream::connect(&address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{address}/session"), stream).unwrap();
        let mut browser =
            Self { socket, events: vec![], context: Value::Null, calls: 0, _process: process };
        browser.call("session.new", json!({ "capabilities": {} }));
        let mut tab = browser.call("browsingContext.create", json!({ "type": "tab" }));
        browser.context = tab["context"].take();
        let (contexts, events) = ([browser.context.clone()], ["log.entryAdded"]);
        browser.call("session.subscribe", json!({ "events": events, "contexts": contexts }));
        let script = json!({ "functionDeclaration": WATCH_REQUESTS, "contexts": contexts });
        browser.call("script.addPreloadScript", script);
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn call_on_tab(&mut self, method: &str, mut params: Value) -> Value {
        params["context"] = self.context.clone();
        self.call(method, params)
    }

    fn try_call(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.calls += 1;
        let request = json!({ "id": self.calls, "method": method, "params": params });
        self.socket.send(Message::text(request.to_string())).expect(method);
        loop {
            let Message::Text(text) = self.socket.read().expect(method) else { continue };
            let mut message: Value = serde_json::from_str(&text).unwrap();
            if message["id"] != self.calls {
                self.events.push(message);
            } else if message["type"] == "success" {
                return Ok(message["result"].take());
            } else {
                return Err(message.to_string());
            }
        }
    }

    fn perform(&mut self, kind: &str, actions: Value) {
        let source = json!({ "type": kind, "id": kind, "actions": actions });
        self.call_on_tab("input.performActions", json!({ "actions": [source] }));
    }
}

/// BiDi wraps every value with its type.
fn unwrapped(remote: &Value) -> Value {
    let parts = remote["value"].as_array().into_iter().flatten();
    match remote["type"].as_str() {
        Some("array") => parts.map(unwrapped).collect(),
        Some("object") => {
            parts.map(|pair| (pair[0].as_str().unwrap(), unwrapped(&pair[1]))).collect()
        }
        _ => remote["value"].clone(),
    }
}

impl Driver for Firefox {
    fn navigate(&mut self, url: &str) {
        self.call_on_tab("browsingContext.navigate", json!({ "url": url, "wait": "complete" }));
    }

    fn evaluate(&mut self, expression: &str) -> Result<Value, String> {
        let target = json!({ "context": self.context });
        let params = json!({ "expression": expression, "target": target, "awaitPromise": false });
        let reply = self.try_call("script.evaluate", params)?;
        match &reply["exceptionDetails"] {
            Value::Null => Ok(unwrapped(&reply["result"])),
            thrown => Err(thrown["text"].to_string()),
        }
    }

    fn click_at(&mut self, [x, y]: [i64; 2]) {
        let [down, up] = ["pointerDown", "pointerUp"].map(|it| json!({ "type": it, "button": 0 }));
        self.perform("pointer", json!([{ "type": "pointerMove", "x": x, "y": y }, down, up]));
    }

    fn press(&mut self, key: &str) {
        // WebDriver gives each named key a private character.
        let value = match key {
            "Tab" => "\u{e004}",
            "End" => "\u{e010}",
            "Home" => "\u{e011}",
            "ArrowLeft" => "\u{e012}",
            "ArrowRight" => "\u{e014}",
            "ArrowDown" => "\u{e015}",
            character => character,
        };
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": value }));
        self.perform("key", json!(strokes));
    }

    fn move_key(&mut self, _code: &str, letter: &str, is_down: bool) {
        let (kind, value) =
            (if is_down { "keyDown" } else { "keyUp" }, letter.replace("Enter", "\u{e006}"));
        self.perform("key", json!([{ "type": kind, "value": value }]));
    }

    fn resize(&mut self, [width, height]: [u64; 2]) {
        let viewport = json!({ "viewport": { "width": width, "height": height } });
        self.call_on_tab("browsingContext.setViewport", viewport);
    }

    fn prefer_scheme(&mut self, scheme: &str) -> bool {
        scheme == "light"
    }

    fn screenshot(&mut self) -> Value {
        self.call_on_tab("browsingContext.captureScreenshot", json!({}))["data"].take()
    }

    fn faults(&self) -> Vec<String> {
        self.events.iter().map(Value::to_string).collect()
    }
}
