//! Command lines as users of LLVM's tools write them: with one dash or two, and response files.

use clap::{Command, FromArgMatches};
use rcir_support::{Failed, files, llvm};
use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::Path,
};

/// Parses `args`. Gives `None` when they only ask for help or the version, which is then printed.
pub fn parse<T: FromArgMatches>(
    command: Command,
    args: Vec<OsString>,
) -> Result<Option<T>, Failed> {
    let response_files = args
        .iter()
        .filter_map(|arg| arg.as_bytes().strip_prefix(b"@"));
    let response_files = response_files.map(|name| Path::new(OsStr::from_bytes(name)));
    response_files
        .filter(|path| path.is_file())
        .for_each(files::record);
    let mut args = llvm::expand_response_files(args).map_err(Failed::plain)?;
    if let Some(subcommand) = args.get(1).and_then(|name| command.find_subcommand(name)) {
        double_dashes(subcommand, &mut args[2..]);
    }
    match command
        .try_get_matches_from(args)
        .and_then(|found| T::from_arg_matches(&found))
    {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) if error.print().is_err() || error.use_stderr() => Err(Failed),
        Err(_) => Ok(None),
    }
}

/// Turns `-flag` into `--flag`, which clap would read as a row of short options.
fn double_dashes(command: &Command, args: &mut [OsString]) {
    let longs = command.get_arguments().flat_map(|it| {
        it.get_long()
            .into_iter()
            .chain(it.get_all_aliases().unwrap_or_default())
    });
    let longs: Vec<_> = longs
        .chain(["help", "version"])
        .map(str::as_bytes)
        .collect();
    for arg in args.iter_mut().take_while(|arg| *arg != "--") {
        let name = arg
            .as_bytes()
            .strip_prefix(b"-")
            .and_then(|rest| rest.split(|&byte| byte == b'=').next());
        if name.is_some_and(|name| longs.contains(&name)) {
            *arg = OsString::from_vec([b"-", arg.as_bytes()].concat());
        }
    }
}
