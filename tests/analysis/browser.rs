//! The page, in a real browser.

use crate::common::OUTFLANK;

#[test]
#[ignore = "needs chromium, node, and `npm ci` in crates/web"]
fn the_page_works() {
    let mut node = assert_cmd::Command::new("node");
    node.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates/web"));
    let output = node
        .env("OUTFLANK", OUTFLANK)
        .args(["--test", "browser/page.test.js", "browser/truth.test.js"])
        .output();
    let output = output.expect("node is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
