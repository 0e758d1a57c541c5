//! The ways in which a file is saved and handed in.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

#[derive(Clone, Copy, Debug)]
pub enum Packing {
    Plain,
    /// Under another name or path.
    Named(&'static str),
    /// With these files, which hold no valid code.
    Beside(&'static [&'static str]),
    /// UTF-8 with a BOM and CRLF.
    Notepad,
    /// As PowerShell's `>` writes it.
    Utf16,
    /// Windows-1252, with an accent in a comment.
    Ansi,
    /// Backslashes, CRLF and Explorer's litter.
    WindowsZip,
    /// With the Finder's resource forks.
    MacZip,
}

impl Packing {
    /// The files handed in for `code`, which should be called `name`. `comment` starts a comment.
    pub fn files(self, name: &str, code: &str, comment: &str) -> Vec<(String, Vec<u8>)> {
        let crlf = code.replace('\n', "\r\n");
        let one = |name: &str, bytes: Vec<u8>| vec![(name.to_owned(), bytes)];
        match self {
            Self::Plain => one(name, code.into()),
            Self::Named(other) => one(other, code.into()),
            Self::Beside(others) => others
                .iter()
                .flat_map(|other| one(other, "?)".into()))
                .chain(one(name, code.into()))
                .collect(),
            Self::Notepad => one(name, format!("\u{feff}{crlf}").into()),
            Self::Utf16 => one(name, utf16(&crlf)),
            Self::Ansi => one(name, ansi(&format!("{crlf}{comment} by Zoë\r\n"))),
            Self::WindowsZip => one("a1.ZIP", zip(&[(&format!("a1\\{name}"), &crlf), ("a1\\Thumbs.db", "")])),
            Self::MacZip => {
                let (file, fork) = (format!("a1/{name}"), format!("__MACOSX/a1/._{name}"));
                one("Archive.zip", zip(&[(&file, code), (&fork, "\0\x05\x16\x07"), ("a1/.DS_Store", "")]))
            }
        }
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn ansi(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(
            *name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
