//! Drives Chromium with the DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Driver, PATIENCE};

/// Chromium reads descriptor 3 and writes descriptor 4.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    events: Vec<Value>,
    session: Option<Value>,
    calls: u64,
    home: TempDir,
}

impl Chromium {
    pub fn start() -> Self {
        let home = TempDir::new().unwrap();
        #[cfg(unix)]
        let is_root = std::os::unix::fs::MetadataExt::uid(&home.path().metadata().unwrap()) == 0;
        #[cfg(not(unix))]
        let is_root = false;
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS.split_whitespace().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", home.path().display()))
            .arg("about:blank")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(home.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = channel();
        let replies = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let mut replies = replies.map(|bytes| serde_json::from_slice(&bytes).unwrap());
        thread::spawn(move || replies.try_for_each(|reply| sender.send(reply)));

        let mut browser = Self { process, messages, events: vec![], session: None, calls: 0, home };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.events.clear();
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_call(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If Chromium is gone, the missing reply says so.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|cause| {
                let log = fs::read_to_string(self.home.path().join("log")).unwrap();
                panic!("no reply to {method} ({cause}). Is `chromium` on the PATH?\n{log}")
            });
            if message["id"] == self.calls {
                return match message["error"].take() {
                    Value::Null => Ok(message["result"].take()),
                    error => Err(error.to_string()),
                };
            }
            self.events.push(message);
        }
    }
}

impl Driver for Chromium {
    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
    }

    fn evaluate(&mut self, expression: &str) -> Result<Value, String> {
        let params = json!({ "expression": expression, "returnByValue": true });
        let mut reply = self.try_call("Runtime.evaluate", params)?;
        match reply["exceptionDetails"].take() {
            Value::Null => Ok(reply["result"]["value"].take()),
            thrown => Err(thrown.to_string()),
        }
    }

    fn click_at(&mut self, [x, y]: [i64; 2]) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press(&mut self, key: &str) {
        // Without its code, a key reaches the page's script and not the browser's own controls.
        let code = match key {
            "Tab" => 9,
            " " => 32,
            "End" => 35,
            "Home" => 36,
            "ArrowLeft" => 37,
            "ArrowRight" => 39,
            "ArrowDown" => 40,
            _ => 0,
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn move_key(&mut self, code: &str, letter: &str, is_down: bool) {
        let kind = if is_down { "keyDown" } else { "keyUp" };
        self.call("Input.dispatchKeyEvent", json!({ "type": kind, "code": code, "key": letter }));
    }

    fn resize(&mut self, [width, height]: [u64; 2]) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    fn prefer_scheme(&mut self, scheme: &str) -> bool {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        true
    }

    fn screenshot(&mut self) -> Value {
        self.call("Page.captureScreenshot", json!({}))["data"].take()
    }

    fn faults(&self) -> Vec<String> {
        let is_fault = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" => true,
            "Log.entryAdded" => event["params"]["entry"]["level"] != "verbose",
            "Network.requestWillBeSent" => {
                let url = &event["params"]["request"]["url"];
                let is_page = ["file:", "http://127.0.0.1:"]
                    .iter()
                    .any(|it| url.as_str().unwrap().starts_with(it))
                    && event["params"]["type"] == "Document";
                !is_page
                    && !["data:", "blob:"].iter().any(|it| url.as_str().unwrap().starts_with(it))
            }
            _ => false,
        };
        self.events.iter().filter(is_fault).map(Value::to_string).collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Chromium leaves when its pipe closes, and `wait` closes it.
        let _ = self.process.wait();
    }
}
