//! Reading tar files, gzipped or not. Nothing is unpacked on disk.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::collect::{Collector, Stop};

const GZIP: &[u8] = b"\x1f\x8b";

/// Adds every entry of the tar file called `name` to a submission, below `folder`.
pub fn copy_all(bytes: &[u8], name: &Path, folder: &Path, to: &mut Collector) -> Result<(), Stop> {
    // Content decides, since a forgotten `z` or a browser's download leaves the name wrong.
    let stream: Box<dyn Read> =
        if bytes.starts_with(GZIP) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let damaged = |error: io::Error| {
        Stop::Corrupt(format!("{} is corrupt, or is not a tar file: {error}", name.display()))
    };
    to.read_stream(stream, |stream, to| {
        for entry in tar::Archive::new(stream).entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let path = entry.path().map_err(damaged)?;
            let path: PathBuf = path
                .components()
                .filter(|part| !matches!(part, Component::RootDir | Component::CurDir))
                .collect();
            let Some(place) = to.admit(&folder.join(&path))? else { continue };
            let (kind, size) = (entry.header().entry_type(), entry.size());
            if kind.is_dir() {
                to.add_dir(place);
            } else if kind.is_file() || kind.is_gnu_sparse() {
                let bytes = to.read(&mut entry, size, damaged)?;
                to.add_file(place, bytes, entry.header().mode().unwrap_or(0));
            } else if let Some(target) = entry.link_name().map_err(damaged)? {
                // A hard link's target is written from the top of the archive.
                let up: PathBuf = path.iter().skip(1).filter(|_| kind.is_hard_link()).map(|_| "..").collect();
                to.add_link(place, up.join(target));
            }
        }
        Ok(())
    })
}
