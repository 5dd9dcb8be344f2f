//! Opens pages in a headless browser: Chromium, or Firefox with `SPARRING_BROWSER=firefox`. A test
//! that uses it is marked `#[ignore = "needs a browser; .ci/run runs it"]`.
//!
//! With `SPARRING_SCREENSHOTS=DIR`, [`Browser::check_looks`] leaves its pictures in that folder.

mod chromium;
mod firefox;

use std::path::Path;
use std::time::Duration;
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

const PICTURES: &str = "SPARRING_SCREENSHOTS";
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(20);
/// What a phone's own bars leave of its screen, in pixels.
pub const PHONE: [u64; 2] = [390, 664];
const DESKTOP: [u64; 2] = [1280, 900];

/// The text of each cell of a table that cannot be read without scrolling sideways. A heat map
/// is a picture, and may scroll.
const HIDDEN_CELLS: &str = "[...document.querySelectorAll('table:not(.heat) td')].filter((cell) => {
    const frame = cell.closest('.scroll, body').getBoundingClientRect();
    return cell.getBoundingClientRect().right > frame.right + 1 || cell.scrollWidth > cell.clientWidth + 1;
}).map((cell) => cell.textContent).join(' | ')";

/// What each browser does by a protocol of its own.
trait Driver {
    fn navigate(&mut self, url: &str);
    /// The value of a JavaScript expression, or what it threw.
    fn evaluate(&mut self, expression: &str) -> Result<Value, String>;
    fn click_at(&mut self, point: [i64; 2]);
    fn press(&mut self, key: &str);
    /// Puts down or lets go the key that has this `event.code`, and gives this letter.
    fn move_key(&mut self, code: &str, letter: &str, is_down: bool);
    fn resize(&mut self, size: [u64; 2]);
    /// False if the browser cannot change to that scheme.
    fn prefer_scheme(&mut self, scheme: &str) -> bool;
    /// A PNG file in base64.
    fn screenshot(&mut self) -> Value;
    fn faults(&self) -> Vec<String>;
}

pub struct Browser {
    driver: Box<dyn Driver>,
    name: String,
}

impl Browser {
    /// Starts the browser on this file, and waits until it has loaded.
    pub fn open(page: &Path) -> Self {
        assert!(page.is_file(), "there is no {}", page.display());
        Self::visit(&format!("file://{}", page.display()))
    }

    /// The same for any address.
    pub fn visit(address: &str) -> Self {
        let name = env::var("SPARRING_BROWSER").unwrap_or("chromium".into());
        let mut driver: Box<dyn Driver> = match name.as_str() {
            "chromium" => Box::new(chromium::Chromium::start()),
            "firefox" => Box::new(firefox::Firefox::start()),
            other => panic!("SPARRING_BROWSER is {other}. Give chromium or firefox"),
        };
        driver.resize(DESKTOP);
        driver.navigate(address);
        let mut browser = Self { driver, name };
        browser.wait_until("location.protocol != 'about:' && document.readyState == 'complete'");
        browser
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        match self.driver.evaluate(expression) {
            Ok(value) => value,
            Err(thrown) => panic!("{expression}: {thrown}"),
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        // Between two pages there is nothing to evaluate it in.
        let mut last = Ok(Value::Null);
        for _ in 0..PATIENCE.div_duration_f32(PAUSE) as u32 {
            last = self.driver.evaluate(condition);
            if last == Ok(true.into()) {
                return;
            }
            thread::sleep(PAUSE);
        }
        panic!("it never came true that {condition}: {last:?}");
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
        self.driver.click_at([0, 1].map(|axis| middle[axis].as_f64().unwrap().round() as i64));
    }

    /// Presses a key, named as in JavaScript's `event.key`.
    pub fn press(&mut self, key: &str) {
        self.driver.press(key);
    }

    /// Holds a key for so many milliseconds. It is named as in JavaScript's `event.code`.
    pub fn hold(&mut self, code: &str, milliseconds: u64) {
        let letter = code.strip_prefix("Key").map_or(code.replace("Space", " "), str::to_lowercase);
        self.driver.move_key(code, &letter, true);
        thread::sleep(Duration::from_millis(milliseconds));
        self.driver.move_key(code, &letter, false);
    }

    pub fn resize(&mut self, size: [u64; 2]) {
        self.driver.resize(size);
        self.wait_until(&format!("innerWidth == {}", size[0]));
    }

    /// Each error or warning in the console so far, and each request for anything but the page.
    pub fn faults(&mut self) -> Vec<String> {
        self.evaluate("0");
        self.driver.faults()
    }

    /// Wide and narrow, light and dark, the page has no fault and does not scroll sideways. On a
    /// phone no table does either.
    #[track_caller]
    pub fn check_looks(&mut self, name: &str) {
        for ([width, height], scheme) in
            [(PHONE, "dark"), (PHONE, "light"), (DESKTOP, "dark"), (DESKTOP, "light")]
        {
            if !self.driver.prefer_scheme(scheme) {
                continue;
            }
            self.resize([width, height]);
            self.keep_picture(&format!("{name}-{width}-{scheme}"), [width, height]);
            let spill =
                "document.documentElement.scrollWidth - document.documentElement.clientWidth";
            assert_eq!(self.evaluate(spill), 0, "{name} is too wide for {width} pixels");
            if width == PHONE[0] {
                assert_eq!(self.hidden_cells(), "", "{name} hides these cells on a phone");
            }
        }
        assert_eq!(self.faults(), [""; 0]);
    }

    pub fn hidden_cells(&mut self) -> String {
        self.evaluate(HIDDEN_CELLS).as_str().unwrap().into()
    }

    fn keep_picture(&mut self, name: &str, size: [u64; 2]) {
        if env::var_os(PICTURES).is_some() {
            let height = self.evaluate("document.documentElement.scrollHeight");
            self.resize([size[0], height.as_u64().unwrap()]);
            self.keep_screen(name);
            self.resize(size);
        }
    }

    /// Leaves a picture of what is on the screen, if pictures are wanted.
    pub fn keep_screen(&mut self, name: &str) {
        let Some(folder) = env::var_os(PICTURES) else { return };
        let picture = BASE64_STANDARD.decode(self.driver.screenshot().as_str().unwrap()).unwrap();
        fs::create_dir_all(&folder).unwrap();
        fs::write(Path::new(&folder).join(format!("{name}-{}.png", self.name)), picture).unwrap();
    }
}
