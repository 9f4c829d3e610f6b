//! Streams and events. All work is already done, so waiting returns at once.

use crate::call::{Call, give};
use crate::status::Result;

fn on_event(call: &mut Call, event: usize) -> Result {
    say!(call, "{}", call.events.name(event));
    call.events.check(event)
}

entry_points! {
    [cudaStreamCreate, cudaStreamCreateWithFlags, hipStreamCreate, hipStreamCreateWithFlags]
    (out: Option<&mut usize>) |call| {
        let stream = call.streams.create();
        say!(call, "{}", call.streams.name(stream));
        give(out, stream)
    }

    [cudaStreamDestroy, hipStreamDestroy] (stream: usize) |call| {
        say!(call, "{}", call.streams.name(stream));
        call.streams.destroy(stream)
    }

    [cudaStreamSynchronize, cudaStreamSynchronize_ptsz, cudaStreamQuery, cudaStreamQuery_ptsz,
     hipStreamSynchronize, hipStreamSynchronize_spt, hipStreamQuery, hipStreamQuery_spt]
    (stream: usize) |call| { call.on_stream(stream) }

    [cudaStreamWaitEvent, cudaStreamWaitEvent_ptsz, hipStreamWaitEvent, hipStreamWaitEvent_spt]
    (stream: usize, event: usize) |call| { on_event(call, event).and(call.on_stream(stream)) }

    [cudaEventCreate, cudaEventCreateWithFlags, hipEventCreate, hipEventCreateWithFlags]
    (out: Option<&mut usize>) |call| {
        let event = call.events.create();
        on_event(call, event)?;
        give(out, event)
    }

    [cudaEventDestroy, hipEventDestroy] (event: usize) |call| {
        on_event(call, event)?;
        call.events.destroy(event)
    }

    [cudaEventRecord, cudaEventRecord_ptsz, hipEventRecord, hipEventRecord_spt]
    (event: usize, stream: usize) |call| { on_event(call, event).and(call.on_stream(stream)) }

    [cudaEventSynchronize, cudaEventQuery, hipEventSynchronize, hipEventQuery]
    (event: usize) |call| { on_event(call, event) }

    [cudaEventElapsedTime, hipEventElapsedTime]
    (milliseconds: Option<&mut f32>, start: usize, end: usize) |call| {
        on_event(call, start).and(on_event(call, end))?;
        give(milliseconds, 0.0)
    }
}
