//! Streams and events.

use super::site::Site;
use crate::DefaultStream;
use rcir_support::ir::Value;

/// Both runtimes number these alike.
const STREAM_PER_THREAD: i64 = 2;
const EVENT_DISABLE_TIMING: i64 = 2;

impl<'c> Site<'_, '_, 'c> {
    pub fn default_stream(&self) -> Value<'c> {
        match self.calls.default_stream {
            DefaultStream::Legacy => self.null(),
            DefaultStream::PerThread => self.cast(
                "llvm.inttoptr",
                self.int(64, STREAM_PER_THREAD),
                self.types.ptr,
            ),
        }
    }

    /// It is of the kind that keeps its order with the legacy default stream, so that programs
    /// which mix operations with tokens and without run as they are written.
    pub fn new_stream(&self) -> Value<'c> {
        self.make("StreamCreate", &[])
    }

    pub fn new_event(&self) -> Value<'c> {
        self.make(
            "EventCreateWithFlags",
            &[self.int(32, EVENT_DISABLE_TIMING)],
        )
    }

    pub fn synchronize(&self, stream: Value<'c>) {
        self.runtime("StreamSynchronize", &[stream]);
    }

    /// The work in it still runs to its end.
    pub fn destroy_stream(&self, stream: Value<'c>) {
        self.runtime("StreamDestroy", &[stream]);
    }

    /// An event for all that is in `stream` so far, which [`Self::wait_for`] must consume.
    pub fn mark(&self, stream: Value<'c>) -> Value<'c> {
        let event = self.new_event();
        self.runtime("EventRecord", &[event, stream]);
        event
    }

    pub fn wait_for(&self, stream: Value<'c>, mark: Value<'c>) {
        self.runtime("StreamWaitEvent", &[stream, mark, self.int(32, 0)]);
        self.runtime("EventDestroy", &[mark]);
    }

    /// A new stream that starts where `stream` is now.
    pub fn fork(&self, stream: Value<'c>) -> Value<'c> {
        let forked = self.new_stream();
        self.wait_for(forked, self.mark(stream));
        forked
    }

    /// Puts `stream` in `slot`. If one is there already, that one takes its place and goes on from it.
    pub fn keep(&self, slot: Value<'c>, stream: Value<'c>) -> Value<'c> {
        self.procedure("keep", [slot, stream], |site, [slot, stream]| {
            let kept = site.load(site.types.ptr, slot);
            site.return_if(site.is_zero(kept), || {
                site.store(slot, stream);
                None
            });
            site.wait_for(kept, site.mark(stream));
            site.destroy_stream(stream);
        });
        self.load(self.types.ptr, slot)
    }

    /// Destroys the stream in `slot`, if there is one.
    pub fn empty(&self, slot: Value<'c>) {
        self.procedure("empty", [slot], |site, [slot]| {
            let kept = site.load(site.types.ptr, slot);
            site.if_then(site.is_nonzero(kept), || site.destroy_stream(kept));
        });
    }
}
