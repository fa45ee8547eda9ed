//! Headless Chromium, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::place::{Place, wait_until};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Every address that a page asked for.
    pub requests: Vec<String>,
}

impl Browser {
    pub fn start(place: &Place) -> Self {
        let mut command = place.start("sh");
        command
            .args([
                "-c",
                r#"exec timeout 120 chromium "$@" 3<&0 4>&1 >/dev/null"#,
                "sh",
            ])
            .args(FLAGS.split(' '))
            .arg(format!(
                "--user-data-dir={}",
                place.path(".browser").display()
            ))
            .args(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            );
        let mut process = command
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: None,
            calls: 0,
            requests: Vec::new(),
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for part in ["Runtime", "Network", "Log"] {
            browser.call(&format!("{part}.enable"), json!({}));
        }
        browser
    }

    /// Fails if a page has thrown or logged an error meanwhile.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(
                bytes.pop().is_some(),
                "chromium has ended, or is not in PATH"
            );
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            let is_fault = reply["method"] == "Runtime.exceptionThrown"
                || reply["params"]["entry"]["level"] == "error"
                || reply["result"]["exceptionDetails"].is_object();
            assert!(!is_fault, "{reply:#}");
            let address = reply["params"]["request"]["url"].as_str();
            self.requests.extend(address.map(str::to_owned));
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn value(&mut self, script: &str) -> Value {
        let parameters = json!({ "expression": script, "returnByValue": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    pub fn open(&mut self, place: &Place, page: &str) {
        let address = format!("file://{}", place.path(page).display());
        self.call("Page.navigate", json!({ "url": address }));
        self.wait_for(page);
    }

    pub fn be_a_phone(&mut self) {
        let screen = json!({ "width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn wait_for(&mut self, page: &str) {
        let is_there =
            format!("location.pathname.endsWith('{page}') && document.readyState == 'complete'");
        wait_until(page, || self.value(&is_there) == true);
    }

    /// The texts of what a selector finds and the page shows.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({selector:?})]");
        let texts = self.value(&format!(
            "{all}.filter(e => e.checkVisibility()).map(e => e.innerText.trim())"
        ));
        serde_json::from_value(texts).unwrap()
    }

    /// Presses Tab until the focus is on something that matches.
    pub fn tab_to(&mut self, selector: &str) {
        let is_there = format!("document.activeElement.matches({selector:?})");
        let found = (0..60).any(|_| {
            self.press("Tab", 9, "");
            self.value(&is_there) == true
        });
        assert!(found, "the keyboard does not reach {selector}");
    }

    pub fn enter(&mut self) {
        self.press("Enter", 13, "\r");
    }

    pub fn type_in(&mut self, text: &str) {
        text.chars()
            .for_each(|key| self.press(&key.to_string(), 0, &key.to_string()));
    }

    fn press(&mut self, key: &str, code: u32, text: &str) {
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
