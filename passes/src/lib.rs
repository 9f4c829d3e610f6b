//! The passes of rcir.
