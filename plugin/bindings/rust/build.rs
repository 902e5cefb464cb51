//! Finds the installed library through pkg-config.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io, os::unix};

fn library_dir() -> Result<PathBuf, String> {
    let program = env::var_os("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into());
    let output = Command::new(program)
        .args(["--print-errors", "--variable=libdir", "osfilter"])
        .output()
        .map_err(|error| format!("cannot run pkg-config: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let dir = String::from_utf8_lossy(&output.stdout);
    Ok(dir.trim_end().replace("\\ ", " ").into())
}

fn main() -> io::Result<()> {
    for variable in ["PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    let dir = library_dir().unwrap_or_else(|why| panic!("libosfilter is not installed: {why}"));
    let library = dir.join("libosfilter.so.2").canonicalize()?;
    println!("cargo:rerun-if-changed={}", library.display());

    // `cargo run` and `cargo test` show the loader only those search paths that lie in the target
    // folder, and a crate cannot set its dependents' rpath. So the library is linked from there.
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("lib");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fs::create_dir(&out)?;
    for name in ["libosfilter.so", "libosfilter.so.2"] {
        unix::fs::symlink(&library, out.join(name))?;
    }
    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=dylib=osfilter");
    Ok(())
}
