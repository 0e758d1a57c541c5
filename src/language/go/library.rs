//! Go's standard library and our driver, built once for each toolchain.
//!
//! `go build` would check the library on every run, and since 1.20 would compile it for every
//! submission, because no build cache may pass between students.

use std::path::{Path, PathBuf};

use crate::language::Stop;
use crate::language::cache::Prebuilt;
use crate::language::compiled::Workshop;
use crate::record::Reason;

/// The driver's import path.
pub const DRIVER: &str = "runtests/driver";

/// What most courses import. The whole library takes several times as long to build.
const COMMON: &str = "bufio bytes container/heap container/list container/ring context encoding/csv \
    encoding/json errors flag fmt io io/ioutil log math math/big math/bits math/cmplx math/rand os \
    path/filepath reflect regexp sort strconv strings sync sync/atomic time unicode unicode/utf8";

/// Common too, but missing from older versions, where a pattern may match nothing.
const RECENT: &str = "cmp... maps... slices... math/rand/...";

/// The packages that can be imported, and the tools that use them.
pub struct Library {
    pub entry: Prebuilt,
    /// The importcfg that lists them.
    pub config: String,
    /// Such as `go1.19.8`.
    pub version: String,
    /// Such as `amd64`.
    pub architecture: String,
    root: PathBuf,
    tools: String,
}

impl Library {
    /// A library that has every standard package among `imports`.
    pub fn covering<'i>(
        shop: &mut Workshop,
        mut imports: impl Iterator<Item = &'i str>,
    ) -> Result<Self, Stop> {
        let common = Self::of(shop, &format!("{COMMON} {RECENT}"))?;
        let is_absent = |import| common.is_standard(import) && !common.has(import);
        if imports.any(is_absent) { Self::of(shop, "std") } else { Ok(common) }
    }

    fn of(shop: &mut Workshop, packages: &str) -> Result<Self, Stop> {
        let sources = [("library.sh", include_str!("library.sh")), ("driver.go", include_str!("driver.go"))];
        let mut command = vec!["sh".into(), "library.sh".into(), shop.toolchain.command()];
        command.extend(packages.split(' ').map(String::from));
        let entry = shop.prebuilt("go-library", &sources, vec![command])?;
        let read = |name| match entry.read(name) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Err(error) => Err(Stop::new(Reason::System, format!("cannot read Go's built {name}: {error}"))),
        };
        let config = read("importcfg")?.replace("=./", &format!("={}/", entry.dir_from_work()));
        let facts = read("facts")?;
        let [root, tools, version, architecture] =
            std::array::from_fn(|line| facts.lines().nth(line).unwrap_or_default().to_owned());
        Ok(Self { entry, config, version, architecture, root: root.into(), tools })
    }

    /// The path of `compile` or `link`.
    pub fn tool(&self, name: &str) -> String {
        format!("{}/{name}", self.tools)
    }

    /// Whether the package is built.
    pub fn has(&self, import: &str) -> bool {
        self.config.contains(&format!("packagefile {import}="))
    }

    /// The common package that goes by `name` once imported.
    pub fn known_as(&self, name: &str) -> Option<&'static str> {
        let packages =
            COMMON.split(' ').chain(RECENT.split(' ').map(|pattern| pattern.trim_end_matches('.')));
        packages.filter(|import| self.has(import)).find(|import| Path::new(import).ends_with(name))
    }

    fn is_standard(&self, import: &str) -> bool {
        let is_plain = import.split('/').all(|part| !part.is_empty() && !part.contains('.'));
        is_plain && import != "unsafe" && self.root.join("src").join(import).is_dir()
    }
}
