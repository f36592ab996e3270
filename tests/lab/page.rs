//! The HTML page in a real browser, at the size of a large fleet.

use std::fs;
use std::path::Path;

use converge_test_support::{Engine, Result, Sandbox, repository_path};

use crate::scene::{Expect, HOST_FAILED};

crate::tests![slow_the_page_shows_a_thousand_hosts_as_text];

/// Uses the page, and leaves what it saw in the title.
const USER: &str = r##"<script>
const text = id => document.getElementById(id).textContent, seen = [text("facts").split(" · ").slice(0, 3), text("size")];
document.querySelector("#verdicts button").click();
seen.push(text("size"), text("results").includes("<img src=x onerror="), document.images.length, window.hacked);
document.querySelector("#verdicts button").click();
Object.assign(document.getElementById("host"), { value: "web-0077" }).dispatchEvent(new Event("input"));
seen.push(text("size"), text("results").includes("+web-0077.example"), document.querySelectorAll("#timeline .bar").length);
const { left, top } = canvas.getBoundingClientRect();
canvas.dispatchEvent(new MouseEvent("click", { clientX: left + 178, clientY: top + 138 }));
document.title = `saw ${seen.join("|")}|${text("chosen")}`;
</script>"##;

fn slow_the_page_shows_a_thousand_hosts_as_text() -> Result {
    let sandbox = Sandbox::new(
        &Engine::converge(env!("CARGO_BIN_EXE_converge")),
        &repository_path("tests/lab/plays"),
    )?;
    fs::write(sandbox.case().join("hosts"), "web-[0001:1000].example ansible_connection=local\n")?;
    for slice in ["1", "2"] {
        let words = [
            "page.yaml",
            "-i",
            "hosts",
            "--check",
            "--diff",
            "-f",
            "20",
            "--output",
            "json",
            "--slice",
            &format!("{slice}/2"),
        ];
        let output = sandbox.run(sandbox.command().args(words))?;
        let events: Vec<_> =
            output.exits(HOST_FAILED).text.lines().filter(|line| line.starts_with('{')).collect();
        fs::write(sandbox.case().join(slice), events.join("\n"))?;
    }
    sandbox.run(sandbox.command().args(["report", "1", "2"]))?.exits(0);
    let page = sandbox.case().join("report.html");
    fs::write(&page, fs::read_to_string(&page)? + USER)?;
    let mut browser = sandbox.isolated(Path::new("chromium"));
    browser
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--dump-dom",
        ])
        .arg(page);
    let shown = sandbox
        .run(&mut browser)
        .map_err(|error| format!("this test needs `chromium`: {error:?}"))?;
    let title = shown
        .text
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"))
        .map(|(title, _)| title);
    assert_eq!(
        title,
        Some(
            "saw 1,000 hosts,3 tasks,2 runs|1000 × 3|10 × 1|true|0||1 × 3|true|3|web-0077.example · Write"
        )
    );
    Ok(())
}
