//! Filling one column of each course system's own export.

use super::{Course, HALF, RIGHT, course};

/// A marked course whose three entries are named as given. The third has no mark yet.
fn marked(names: [&str; 3]) -> Course {
    let course = course::<&str>(&[]);
    course.write("a1/in/q2/options.ss", "(value 1/2) (diff check)");
    course.write("a1/in/q2/check", "#!/bin/sh\ngrep -q odd \"$1\" && echo defer >&3\ncmp -s \"$1\" \"$2\"");
    for (name, code) in names.into_iter().zip([RIGHT, HALF, "echo odd"]) {
        course.write(&format!("handins/{name}"), code);
    }
    course.mark(&[]).exits(1);
    course
}

#[track_caller]
fn fills(course: &Course, flags: &[&str], export: impl AsRef<[u8]>, filled: &str) -> crate::support::Ran {
    course.write("export.csv", &export);
    let ran = course.report(&[&["--gradebook", "export.csv"], flags].concat()).exits(0);
    assert_eq!(ran.stdout, filled);
    assert_eq!(std::fs::read(course.join("export.csv")).unwrap(), export.as_ref());
    ran
}

#[test]
fn canvas() {
    let course = marked(["doejo_101_1_a.sh", "roeal_102_2_a.sh", "vucy_103_3_a.sh"]);
    let export = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),A1 (6),Final Score\n    Points Possible,,,,,9.00,3.00,(read only)\n\
        \"Doe, Jo\",101,007,jd,A,8,<1>,80\n\"Doe, Jo\",999,008,jd2,A,7,,70\n\"Vu, Cy\",103,009,cv,A,6,0.5,60\n";
    let ran = fills(&course, &[], export.replace("<1>", ""), &export.replace("<1>", "1.5"));
    ran.says(&[
        "told apart there: roeal_102",
        "as they were: Doe, Jo (jd2)",
        "as they were: vucy_103",
        "--scale",
    ]);
    fills(&course, &["--scale"], export.replace("<1>", "0"), &export.replace("<1>", "3"));
    fills(&course, &["--column=quiz"], export, &export.replace("A,8,", "A,1.5,"));

    let european = "STUDENT;ID;SIS User ID;SIS Login ID;Section;Dev (6)\nPoints Possible;;;;;1,50\nDoé, Jo;101;;;Été;<1>\n";
    let saved = format!("Notes;;\r\n{};;;;;\r\n", european.replace("<1>", "").replace('\n', "\r\n"));
    fills(
        &course,
        &["--format=canvas"],
        encoding_rs::WINDOWS_1252.encode(&saved).0,
        &european.replace("<1>", "1,5"),
    );

    course.write("export.csv", export.replace("A1", "Lab"));
    course.report(&["--gradebook=export.csv"]).exits(2).says(&["--column", "Quiz (5)", "Lab (6)"]);
    course.report(&["--gradebook=export.csv", "--format=brightspace"]).exits(2).says(&["OrgDefinedId"]);
    let fresh = "Student,ID,SIS User ID,SIS Login ID,Section,a1\nPoints Possible,,,,,1.5\ndoejo,101,,,,1.5\nroeal,102,,,,1\n";
    assert_eq!(course.report(&["--format=canvas"]).stdout, fresh);
}

#[test]
fn moodle() {
    let course = marked([
        "Jo_101_assignsubmission_file/a.sh",
        "Al_102_assignsubmission_file/a.sh",
        "Cy_103_assignsubmission_file/a.sh",
    ]);
    for (header, word) in [
        ("Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments", "Participant "),
        ("Tunnus,Nimi,Tulos,Enintään,Muokattu,Palaute", "Osallistuja"),
    ] {
        let export = format!(
            "{header}\n{word}102,Al,<2>,1.50,-,\n{word}101,Jo,<1>,1.50,-,ok\n{word}103,Cy,0.75,1.50,-,\n"
        );
        let blank = format!("\u{feff}{}", export.replace("<1>", "").replace("<2>", ""));
        fills(&course, &[], blank, &export.replace("<1>", "1.5").replace("<2>", "1"));
    }
}

#[test]
fn brightspace_goes_by_name_only_where_that_is_certain() {
    let names = ["1-7 - Jo Doe", "2-7 - Al Roe", "3-7 - Cy Vu"]
        .map(|name| format!("{name} - Oct 9, 2026 905 AM/a.sh"));
    let course = marked(names.each_ref().map(String::as_str));
    let export = "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:1.5>,End-of-Line Indicator\n\
        #1,Other,Person,,#\n#55,Doe,Jo,<1>,#\n#56,Roe,Al,,#\n#57,Roe,Al,,#\n";
    fills(&course, &[], export.replace("<1>", ""), &export.replace("<1>", "1.5")).says(&["Al Roe_2"]);
}

#[test]
fn plain_folders_go_by_user_name() {
    let course = marked(["jd/a.sh", "AR/a.sh", "cv/a.sh"]);
    let markus = ",a1,a2\nOut Of,1.5,10\njd,<1>,4\nar,<2>,\ncv,0.5,\n";
    fills(
        &course,
        &[],
        markus.replace("<1>", "").replace("<2>", "0"),
        &markus.replace("<1>", "1.5").replace("<2>", "1"),
    );
    // A user name that ends in a number is not Moodle's `Participant 1`.
    let european = ";a1;a2\nOut Of;1,5;10,0\nxy1;;2,5\njd;<1>;\n";
    fills(&course, &[], european.replace("<1>", ""), &european.replace("<1>", "1,5"));
    let added = "Username,a1 Points Grade,End-of-Line Indicator\n#jd,1.5,#\n'=x,,#\n";
    fills(&course, &[], "Username,End-of-Line Indicator\n#jd,#\n=x,#\n", added);
    assert_eq!(course.report(&["--format=markus"]).stdout, ",a1\nOut Of,1.5\nAR,1\njd,1.5\n");

    course.write("export.csv", "Student,ID,SIS User ID,SIS Login ID,Section\nJo,5,,jd@example.edu,A\n");
    course.mark(&["--gradebook=export.csv", "--output=upload.csv"]).exits(1);
    assert!(course.read("upload.csv").ends_with("Section,a1\nJo,5,,jd@example.edu,A,1.5\n"));
}

#[test]
fn marks_that_could_pass_the_columns_maximum_need_a_decision() {
    let course = course(&[("ana", RIGHT)]);
    course.mark(&[]).exits(0);
    let export = ",a1\nOut Of,1\nana,<1>\n";
    fills(&course, &["--raw"], export.replace("<1>", ""), &export.replace("<1>", "2"));
    let refused = course.report(&["--gradebook=export.csv"]).exits(2).says(&["--scale", "--raw"]);
    assert_eq!(refused.stdout, "");
}

#[test]
fn a_hand_mark_for_an_earlier_submission_is_pointed_out() {
    let course = course(&[("ana", HALF)]);
    course.mark(&[]).exits(0);
    course.write("results/hand-marks.csv", "student,test,percent,comment\nana,q2/t,50,\n");
    course.mark(&[]).exits(0);
    course.write("handins/ana/a.sh", RIGHT);
    course.mark(&[]);
    fills(&course, &[], ",a1\nOut Of,2\nana,\n", ",a1\nOut Of,2\nana,1.5\n")
        .says(&["the submission changed: ana"]);
}
