//! Plain temporary files, for systems on which programs are not isolated anyway.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// An empty file that has no name.
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn sealed(fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<File> {
    let file = memory_file()?;
    fill(&file).map(|()| file)
}

pub fn open_untrusted(path: &Path) -> io::Result<Option<File>> {
    let status = path.symlink_metadata().ok();
    let Some(status) = status.filter(|status| status.is_file() && status.nlink() == 1) else {
        return Ok(None);
    };
    if status.mode() & 0o400 == 0 {
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
    }
    File::open(path).map(Some)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{FileExt, symlink};

    use super::*;

    #[test]
    fn a_filled_file_is_read_from_its_start() {
        let file = sealed(|file| file.write_all_at(b"1 2", 0)).unwrap();
        assert_eq!(io::read_to_string(file).unwrap(), "1 2");
    }

    #[test]
    fn only_a_plain_file_is_opened_whatever_its_mode() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("plain"), "3").unwrap();
        fs::set_permissions(path("plain"), Permissions::from_mode(0o000)).unwrap();
        symlink(path("plain"), path("link")).unwrap();
        let read = |name| {
            open_untrusted(&path(name))
                .unwrap()
                .map(|file| io::read_to_string(file).unwrap())
        };
        assert_eq!(
            ["plain", "link", "absent", "."].map(read),
            [Some("3".into()), None, None, None]
        );
    }
}
