//! The language levels, and their spellings.

/// A teaching language, or `Module`, under which each file names its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Beginner,
    BeginnerAbbr,
    Intermediate,
    IntermediateLambda,
    Advanced,
    Module,
}

impl Level {
    pub const ALL: [Self; 6] = [
        Self::Beginner,
        Self::BeginnerAbbr,
        Self::Intermediate,
        Self::IntermediateLambda,
        Self::Advanced,
        Self::Module,
    ];

    /// What follows `racket/`, what follows `#lang htdp/`, and the name in DrRacket.
    fn spellings(self) -> [&'static str; 3] {
        match self {
            Self::Beginner => ["beginner", "bsl", "Beginning Student"],
            Self::BeginnerAbbr => ["beginner-abbr", "bsl+", "Beginning Student with List Abbreviations"],
            Self::Intermediate => ["intermediate", "isl", "Intermediate Student"],
            Self::IntermediateLambda => ["intermediate-lambda", "isl+", "Intermediate Student with lambda"],
            Self::Advanced => ["advanced", "asl", "Advanced Student"],
            Self::Module => ["module", "", "Racket"],
        }
    }

    /// Its registered name, and its aliases.
    pub fn names(self) -> (String, Vec<String>) {
        let [racket, scheme] = ["racket", "scheme"].map(|family| format!("{family}/{}", self.spellings()[0]));
        if self == Self::Module { ("racket".into(), vec![racket, scheme]) } else { (racket, vec![scheme]) }
    }

    pub fn display_name(self) -> &'static str {
        self.spellings()[2]
    }

    /// The module that implements it.
    pub fn library(self) -> String {
        if self == Self::Module { "racket".into() } else { format!("lang/htdp-{}", self.spellings()[0]) }
    }

    /// The level that a file seems to name. The driver decides; this only picks what to load ahead
    /// of time, and how to write a function case's values.
    pub fn named_in(source: &[u8]) -> Self {
        let start = String::from_utf8_lossy(&source[..source.len().min(64 << 10)]);
        let named_by = |line: &str, level: &Self| {
            let [name, short, _] = level.spellings();
            line.contains(&format!("\"htdp-{name}-reader."))
                || line.split_whitespace().take(2).eq(["#lang", &format!("htdp/{short}")])
        };
        (start.lines().filter(|line| line.contains("htdp") && !line.starts_with(';')))
            .find_map(|line| Self::ALL.into_iter().find(|level| named_by(line, level)))
            .unwrap_or(Self::Module)
    }
}
