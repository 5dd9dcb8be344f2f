//! Opens pages in headless Chromium, over a pipe. A test that uses it is marked
//! `#[ignore = "needs Chromium; .ci/run runs it"]`.
//!
//! With `SPARRING_SCREENSHOTS=DIR`, [`Browser::check_looks`] leaves its pictures in that folder.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
/// Chromium reads descriptor 3 and writes descriptor 4.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    events: Vec<Value>,
    session: Option<Value>,
    calls: u64,
    home: TempDir,
}

impl Browser {
    /// Starts Chromium on this file, and waits until it has loaded.
    pub fn open(page: &Path) -> Self {
        let home = TempDir::new().unwrap();
        let is_root = home.path().metadata().unwrap().uid() == 0;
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
        browser.resize(1280, 900);
        browser.events.clear();
        assert!(page.is_file(), "there is no {}", page.display());
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser.wait_until("location.protocol == 'file:' && document.readyState == 'complete'");
        browser
    }

    /// One call of the DevTools protocol.
    fn call(&mut self, method: &str, params: Value) -> Value {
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
                assert!(message["error"].is_null(), "{method}: {}", message["error"]);
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {}", reply["exceptionDetails"]);
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let pause = Duration::from_millis(20);
        for _ in 0..PATIENCE.div_duration_f32(pause) as u32 {
            if self.evaluate(condition) == true {
                return;
            }
            thread::sleep(pause);
        }
        panic!("it never came true that {condition}");
    }

    /// What the first element that matches this CSS selector reads.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().into()
    }

    /// How many elements match this CSS selector.
    pub fn count(&mut self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    /// Clicks the middle of the first element that matches this CSS selector.
    pub fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{ block: 'center' }});
            const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (&middle[0], &middle[1]);
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses a key, named as in JavaScript's `event.key`.
    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
    }

    fn resize(&mut self, width: u64, height: u64) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// Each error or warning in the console so far, and each request for anything but the page.
    pub fn faults(&mut self) -> Vec<String> {
        self.evaluate("0");
        let is_fault = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" => true,
            "Log.entryAdded" => event["params"]["entry"]["level"] != "verbose",
            "Network.requestWillBeSent" => {
                let url = &event["params"]["request"]["url"];
                let is_page = url.as_str().unwrap().starts_with("file:")
                    && event["params"]["type"] == "Document";
                !is_page && !url.as_str().unwrap().starts_with("data:")
            }
            _ => false,
        };
        self.events.iter().filter(is_fault).map(Value::to_string).collect()
    }

    /// Wide and narrow, light and dark, the page has no fault and does not scroll sideways.
    #[track_caller]
    pub fn check_looks(&mut self, name: &str) {
        for (width, scheme) in [(390, "dark"), (390, "light"), (1280, "dark"), (1280, "light")] {
            let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
            self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
            self.resize(width, 900);
            if let Some(folder) = env::var_os("SPARRING_SCREENSHOTS") {
                let height = self.evaluate("document.documentElement.scrollHeight");
                self.resize(width, height.as_u64().unwrap());
                let picture = self.call("Page.captureScreenshot", json!({}));
                let picture = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
                fs::create_dir_all(&folder).unwrap();
                let file = Path::new(&folder).join(format!("{name}-{width}-{scheme}.png"));
                fs::write(file, picture).unwrap();
            }
            let spill =
                "document.documentElement.scrollWidth - document.documentElement.clientWidth";
            assert_eq!(self.evaluate(spill), 0, "{name} is too wide for {width} pixels");
        }
        assert_eq!(self.faults(), [""; 0]);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium leaves when its pipe closes, and `wait` closes it.
        let _ = self.process.wait();
    }
}
