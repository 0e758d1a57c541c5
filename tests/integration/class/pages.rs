//! The staff's page, in a real browser.

use std::process::Command;

use super::{HALF, RIGHT, course};
use crate::support::{finish, have};

/// Uses the page as a person would, and leaves what it saw in the title.
const VISIT: &str = r##"<script>
const names = () => [...document.querySelectorAll("#students tbody tr")]
  .filter((row) => row.offsetHeight > 0).map((row) => row.cells[0].textContent.slice(0, 4).trim()).join();
const total = [...document.querySelectorAll("#students th")].find((heading) => heading.textContent === "Total");
total.click();
const seen = [names()];
total.click();
seen.push(names().split(",")[0]);
search.value = "ZOE";
search.dispatchEvent(new Event("input"));
seen.push(names(), document.images.length, document.querySelectorAll("#students a")[0].getAttribute("href"));
document.title = seen.join(" | ");
</script>"##;

#[test]
fn the_index_sorts_searches_and_keeps_student_text_as_text() {
    let markup = "echo '</pre><img src=x onerror=alert(1)>'";
    let course =
        course(&[("zoë #1", RIGHT), ("bo", HALF), ("cy", HALF), ("di", HALF), ("evil<img src=x>", markup)]);
    course.write("a1/in/q1/options.ss", "(value 9)");
    course.write("a1/in/typo/output", "never\n");
    course.mark(&[]).exits(0).says(&["nearly everyone fails typo"]);
    let page = course.read("results/index.html");
    for shown in ["check them: typo", "4 of 5", "<pre>5</pre>", "3 students:</b> bo, cy, di"] {
        assert!(page.contains(shown), "{shown} is not in {page}");
    }
    assert!(!page.contains("<img") && !page.contains("://"));
    if !have("chromium") {
        return;
    }
    course.write("visit.html", page + VISIT);
    let mut browser = Command::new("chromium");
    browser.envs(["DBUS_SYSTEM_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS"].map(|bus| (bus, "disabled:")));
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--dump-dom",
    ]);
    browser
        .arg(format!("--user-data-dir={}", course.join("profile").display()))
        .arg(course.join("visit.html"));
    finish(&mut browser)
        .says(&["<title>evil,bo,cy,di,zoë | zoë | zoë | 0 | ./zo%C3%AB%20%231/report.html</title>"]);
}
