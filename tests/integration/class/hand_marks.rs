//! `hand-marks.csv` and `runtests review`.

use super::{Course, HALF, RIGHT, course};

const FILE: &str = "results/hand-marks.csv";

/// A marked course in which `q2/t` is deferred.
fn deferred(students: &[(&str, &str)]) -> Course {
    let course = course(students);
    course.remove("a1/in/q2/t/output");
    course.mark(&[]).exits(1);
    course
}

#[test]
fn the_file_is_read_however_it_was_saved() {
    let course = deferred(&[("zoë", RIGHT), ("007", RIGHT)]);
    let plain = "student,test,percent,comment\nzoë,q2/t,62.5,\"très bien, merci\"\n007,q2/t,0,\n";
    let european = "Devoir 1;;;\r\n\r\nStudent;TEST;Percent;Comment\r\nZoë;q2/t;62,5;très bien, merci\r\n;;;\r\n7;q2/t;0;\r\n";
    let tabs = "\u{feff}comment\tpercent\ttest\tstudent\r\ntrès bien, merci\t62.50%\tq2/t\tzoe\u{308}\r\n\t0\tq2/t\t007\r\n";
    for saved in [
        plain.as_bytes().to_vec(),
        format!("\u{feff}sep=,\r{}", plain.replace('\n', "\r")).into(),
        encoding_rs::WINDOWS_1252.encode(european).0.into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "zoë, q2/t, 125/2, très bien, merci\n007,q2/t,0\n007,q1/t,,later\n".into(),
    ] {
        course.write(FILE, &saved);
        course.mark(&[]).exits(0);
        assert_eq!(course.totals(), "007=1, zoë=1.63", "{}", String::from_utf8_lossy(&saved));
        assert_eq!(course.record("zoë")["tests"][1]["message"], "très bien, merci");
        assert_eq!(std::fs::read(course.join(FILE)).unwrap(), saved);
    }
}

#[test]
fn a_wrong_row_is_an_error_with_its_line() {
    let course = deferred(&[("ana", RIGHT)]);
    let rows = "student,test,percent,comment\r\n\r\nanna,q2/t,50,\r\nana,q9,50,\r\nana,q2/t,150,\r\nana,q2/t,3/5,\r\n\
        ana,q2/t,66,7,good\r\nana,q1/t,50,\"two\r\nlines\"\r\nana,q1/t,60,\r\n";
    course.write(FILE, rows);
    course.mark(&[]).exits(2).says(&[
        "line 3: there is no student \"anna\"; did you mean ana?",
        "line 4: there is no test \"q9\"",
        "line 5: \"150\" is not a percentage",
        "line 6: 3/5 is not a percentage: write 60",
        "line 7: if 66,7 is one number",
        "line 10: line 8 already marks",
    ]);
    course.write(FILE, "student,test,percent,comment\nana,q1/t,50,\"open\nana,q2/t,50,\"fine\"\n");
    course.report(&[]).exits(2).says(&["line 2: a quote is not closed"]);
}

#[test]
fn review_judges_identical_output_once_and_saves_each_answer() {
    let noisy = "printf '\\033[2J'";
    let course = deferred(&[("ana", RIGHT), ("bo", HALF), ("cy", "read n; echo $((n + n))"), ("di", noisy)]);
    course.write(FILE, "Student;Test;Percent;Comment;By\r\nbo;q1/t;50;late;TA\r\n");
    let first = course.review("lots\n100 =good\ns\nq\n").exits(1);
    first
        .says(&["[1/3]", "2 students: ana, cy", "input:\n  | 3", "output:\n  | 6", "not a percentage"])
        .never_says(&["\x1b"]);
    assert_eq!(
        course.read(FILE),
        "Student;Test;Percent;Comment;By\nbo;q1/t;50;late;TA\nana;q2/t;100;'=good\ncy;q2/t;100;'=good\n"
    );
    assert_eq!(course.totals(), "ana=2, bo=, cy=2, di=");
    assert_eq!(course.record("cy")["tests"][1]["message"], "=good");
    course.review("25,5\n0\n").exits(0).says(&["[1/2]"]);
    assert_eq!(course.totals(), "ana=2, bo=0.76, cy=2, di=0");
    course.review("").exits(0).says(&["nothing is waiting"]);
}

#[test]
fn a_manual_test_shows_each_students_own_files() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.write("a1/in/style/options.ss", "(manual \"names are clear\")");
    course.mark(&[]).exits(1);
    course.review("100\n50\n").exits(0).says(&["names are clear", "n * 2", "n + 2"]);
    assert_eq!(course.totals(), "ana=3, bo=1.5");
}

#[test]
fn a_hand_mark_outlives_a_new_submission_and_is_flagged() {
    let course = deferred(&[("ana", RIGHT)]);
    course.write(FILE, "student,test,percent,comment\nana,q2/t,50,\n");
    course.write("handins/ana/a.sh", HALF);
    for _ in 0..2 {
        course.mark(&[]).exits(0).says(&["changed after it was hand-marked"]);
        assert_eq!(course.totals(), "ana=1.5");
        assert!(course.column("status").contains("look again"));
    }
    assert!(!course.read("results/ana/OUTPUT.txt").contains("look again"));
    course.review("k\n").exits(0).says(&["given 50%"]);
    course.mark(&[]).exits(0);
    assert_eq!((course.totals(), course.column("status")), ("ana=1.5".into(), "ana=marked".into()));
}

#[test]
fn a_hand_mark_opens_the_tests_that_require_it() {
    let course = course(&[("ana", "echo 6")]);
    course.write("a1/in/q2/options.ss", "(requires q1)");
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=0");
    course.write(FILE, "student,test,percent,comment\nana,q1/t,100,\n");
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=2");
}
