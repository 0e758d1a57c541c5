//! What a class's submissions may come as.

use proptest::prelude::*;
use runtests::class::handins::parse_download_name;

use super::{Course, HALF, RIGHT, course};
use crate::submissions::{oversized, zipped};

/// Marks the files as a zip, as a zip in a folder, unpacked, and unpacked within another folder.
fn marked_every_way<C: AsRef<[u8]>>(files: &[(&str, C)], totals: &str) -> Course {
    let course = course::<&str>(&[]);
    course.write("saved/download.zip", zipped(files));
    files.iter().for_each(|(name, content)| course.write(&format!("unpacked/export/{name}"), content));
    for (index, handins) in
        ["saved/download.zip", "saved", "unpacked/export", "unpacked"].into_iter().enumerate()
    {
        if index > 0 {
            course.remove("results");
        }
        course.run(&["class", "a1", handins, "--out", "results"]).exits(0);
        assert_eq!(course.totals(), totals, "from {handins}");
    }
    course
}

#[test]
fn canvas() {
    let files = [
        ("doejo_LATE_101_9001_a-1.sh", RIGHT),
        ("doejo_LATE_101_9002_notes_1_2_x.txt", ""),
        ("doejo_102_9003_a.sh", HALF),
        ("roeal_103_9004_a.sh", HALF),
        ("roeal_103_10005_a-1.sh", RIGHT),
        ("vucy_104_text.html", ""),
    ];
    marked_every_way(&files, "doejo_101=2, doejo_102=1, roeal_103=2, vucy_104=0");

    let work = |code| zipped(&[("w/a.sh", code)]);
    let zips = [
        ("doejo_101_9_w.zip", work(HALF)),
        ("doejo_101_10_w-1.zip", work(RIGHT)),
        ("roeal_102_11_w.zip", work(HALF)),
    ];
    marked_every_way(&zips, "doejo_101=2, roeal_102=1");
}

#[test]
fn a_student_whose_name_looks_like_a_backup_is_marked() {
    let files = [("anna.bak/a.sh", RIGHT), ("bo/a.sh", HALF), ("__MACOSX/bo/._a.sh", ""), (".git/HEAD", "")];
    marked_every_way(&files, "anna.bak=2, bo=1");
}

#[test]
fn moodle() {
    let files = [
        ("Jo Doe_101_assignsubmission_file_/a.sh", RIGHT.into()),
        ("Jo Doe_101_assignsubmission_onlinetext_/onlinetext.html", vec![]),
        ("Jo Doe_102_assignsubmission_file/work.zip", zipped(&[("w/a.sh", HALF)])),
        ("Zoë_103_assignsubmission_file_a.sh", RIGHT.into()),
    ];
    marked_every_way(&files, "Jo Doe_101=2, Jo Doe_102=1, Zoë_103=2");
}

#[test]
fn brightspace_marks_the_latest_attempt() {
    let files = [
        ("101-7 - Jo Doe - Dec 31, 2026 1159 PM/a.sh", HALF),
        ("101-7 - Jo Doe - Jan 1, 2027 1205 AM/a.sh", RIGHT),
        ("102-7 - Al Roe-Vu - Oct 10, 2026 1230 PM - a.sh", RIGHT),
        ("102-7 - Al Roe-Vu - Oct 10, 2026 105 PM - a.sh", HALF),
        ("102-7 - Al Roe-Vu - Oct 10, 2026 105 PM - my - notes.txt", ""),
        ("103-7 - Cy - 9 octobre 2026 22_10/a.sh", HALF),
        ("103-7 - Cy - 2 décembre 2026 08_10/a.sh", RIGHT),
        ("index.html", ""),
    ];
    let course = marked_every_way(&files, "Al Roe-Vu_102=1, Cy_103=2, Jo Doe_101=2");
    assert!(course.record("Jo Doe_101")["notes"].to_string().contains("latest of 2 attempts"));
}

#[test]
fn gradescope_gives_each_member_of_a_group_a_row() {
    let metadata = "---\nsubmission_9:\n  :submitters:\n  - &1\n    :name: Jo Doe\n    :sid: 007\n    :email: jo@example.edu\n  \
        - :name: Al Roe\n    :sid:\n    :email: al@example.edu\n  :history:\n  - :submitters:\n    - :name: Other\n\
        submission_10:\n  :submitters:\n  - *1\n";
    let files =
        [("submission_metadata.yml", metadata), ("submission_9/a.sh", HALF), ("submission_10/a.sh", RIGHT)];
    marked_every_way(&files, "Al Roe_al@example.edu=1, Jo Doe_007=2");
}

#[test]
fn students_never_merge_or_take_our_files_place() {
    let files = [
        ("ana/a.sh", RIGHT.into()),
        ("ana.zip", zipped(&[("a.sh", HALF)])),
        ("Ana/a.sh", vec![]),
        ("cs_101_2026_bo.zip", zipped(&[("a.sh", RIGHT)])),
        ("cs_101_2026_cy.zip", zipped(&[("a.sh", HALF)])),
        ("marks.csv/a.sh", RIGHT.into()),
        ("=1+1/a.sh", RIGHT.into()),
    ];
    marked_every_way(
        &files,
        "'=1+1=2, Ana=0, ana=2, ana.zip=1, cs_101_2026_bo=2, cs_101_2026_cy=1, marks.csv (2)=2",
    );
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    for files in [&["ana/w/a.sh"][..], &["ana/src/a.sh", "ana/test/b.sh"], &["ana/q1/a.sh", "ana/q2/b.sh"]] {
        let course = course::<&str>(&[]);
        files.iter().for_each(|name| course.write(&format!("handins/{name}"), RIGHT));
        course.mark(&[]).exits(0);
        assert_eq!(course.totals(), "ana=2", "{files:?}");
    }
}

#[test]
fn a_bad_submission_is_its_own_row_with_its_cause() {
    let course = course(&[("ana", RIGHT)]);
    course.write("a1/solution/a.sh", RIGHT);
    course.write("handins/big.zip", oversized());
    course.write("handins/corrupt.zip", "PK no");
    course.write("handins/packed.rar", "");
    course.write("handins/roster.txt", "");
    std::fs::create_dir(course.join("handins/empty")).unwrap();
    std::os::unix::fs::symlink("../a1/solution", course.join("handins/link")).unwrap();
    course.mark(&[]).exits(0).says(&["Needs attention", "roster.txt"]);
    assert_eq!(course.totals(), "ana=2, big=0, corrupt=0, empty=0, link=0, packed=0");
    let statuses = course.column("status");
    for cause in
        ["big=the submission is too large", "corrupt.zip is corrupt", "is empty", "is a link", "only zips"]
    {
        assert!(statuses.contains(cause), "{statuses}");
    }
}

#[test]
fn no_entry_of_a_download_reaches_another_student() {
    let course = course::<&str>(&[]);
    let entries = [
        ("ana/a.sh", RIGHT),
        ("bo/a.sh", RIGHT),
        ("bo/../ana/a.sh", ""),
        ("/ana/a.sh", ""),
        ("../x/a.sh", ""),
    ];
    course.write("all.zip", zipped(&entries));
    course.run(&["class", "a1", "all.zip", "--out", "results"]).exits(0).says(&["../x/a.sh"]);
    assert_eq!(course.totals(), "ana=2, bo=2");
}

#[test]
fn a_damaged_download_is_nobodys_zero() {
    let course = course::<&str>(&[]);
    let mut zip = zipped(&[("ana/a.sh", RIGHT), ("bo/a.sh", RIGHT)]);
    zip[42] ^= 0xff;
    course.write("all.zip", &zip);
    course.run(&["class", "a1", "all.zip", "--out", "results"]).exits(3).says(&["all.zip is corrupt"]);
    assert_eq!(course.totals(), "ana=, bo=2");
    course.write("all.zip", &zip[..60]);
    course.run(&["class", "a1", "all.zip", "--out", "other"]).exits(2).says(&["all.zip is corrupt"]);
    course.run(&["class", "a1", "a1/in/q1/t", "--out", "other"]).exits(2).says(&["no submissions"]);
    assert!(!course.join("other").exists());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_files_own_name_never_changes_whose_it_is(file in "[a-z](_[0-9]{1,3}|_LATE|_assignsubmission_file_| - |2026|[ -.0-9a-zé]){0,12}") {
        for start in ["doejo_101_9001_", "Jo Doe_101_assignsubmission_file_", "Jo_101_assignsubmission_file_", "101-7 - Jo Doe - Oct 9, 2026 905 AM - "] {
            let name = parse_download_name(&format!("{start}{file}")).unwrap();
            prop_assert_eq!((&*name.id, &name.file), ("101", &file));
        }
    }
}

#[test]
fn tar_files_are_opened_and_other_archives_are_flagged() {
    let course = course::<&str>(&[]);
    course.write("work/hw/first.sh", RIGHT);
    std::fs::hard_link(course.join("work/hw/first.sh"), course.join("work/hw/a.sh")).unwrap();
    course.write("handins/bo/README.md", "");
    course.write("handins/rar/hw.rar", "Rar!");
    course.write("handins/torn.tgz", b"\x1f\x8bno");
    for (flags, name) in [("-czf", "ana.tar.gz"), ("-cf", "bo/HW.TGZ"), ("-cf", "cy_LATE_1_2_hw-1.tar")] {
        let mut tar = std::process::Command::new("tar");
        tar.args([flags, &format!("../handins/{name}"), "./hw/first.sh", "./hw/a.sh"]);
        crate::support::finish(tar.current_dir(course.join("work"))).exits(0);
    }
    course.mark(&[]).exits(0).says(&["hw.rar cannot be opened", "torn.tgz is corrupt"]);
    assert_eq!(course.totals(), "ana=2, bo=2, cy_1=2, rar=0, torn=0");
    assert!(course.record("cy_1")["notes"].to_string().contains("late"));
    course.report(&["--format=markus"]).says(&["could not be opened: rar, torn"]);
}

#[test]
fn a_tar_file_is_refused_for_its_size_even_in_what_is_left_out() {
    let course = course::<&str>(&[]);
    let mut packed =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    let mut header = tar::Header::new_gnu();
    header.set_size(129 << 20);
    packed.append_data(&mut header, ".git/big", std::io::Read::take(std::io::repeat(0), 129 << 20)).unwrap();
    course.write("handins/big.tgz", packed.into_inner().unwrap().finish().unwrap());
    course.mark(&[]).exits(0).says(&["too large"]);
}

#[test]
fn shell_scripts_saved_on_windows_run() {
    let course = course(&[("ana", "\u{feff}read n\r\necho $((n * 2))\r\n")]);
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=2");
    assert!(course.read("results/ana/OUTPUT.txt").contains("read a.sh with Unix line ends"));
}

#[test]
fn of_numbered_zips_in_a_folder_the_last_counts() {
    let course = course::<&str>(&[]);
    let rows = [
        ("ana/v9", "ana/v10"),
        ("bo/w/a1", "bo/w/a1 (1)"),
        ("cy/hw_attempt1", "cy/HW_attempt2"),
        ("di/a1", "di/a2"),
    ];
    for (earlier, later) in rows {
        course.write(&format!("handins/{later}.zip"), zipped(&[("a.sh", RIGHT)]));
        course.write(&format!("handins/{earlier}.zip"), zipped(&[("a.sh", HALF)]));
    }
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=2, bo=2, cy=2, di=0");
    assert!(course.read("results/di/OUTPUT.txt").contains("a1/a.sh, a2/a.sh"));
}
