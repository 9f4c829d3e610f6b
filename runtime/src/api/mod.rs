//! The C entry points. An address that is only compared or passed on is taken as a `usize`.

mod allocation;
mod device;
mod driver;
mod launch;
mod registration;
mod streams;
mod transfer;
