//! `rcir opt`, as a program of its own.

#[path = "../alias.rs"]
mod alias;

fn main() -> std::process::ExitCode {
    alias::run("opt")
}
