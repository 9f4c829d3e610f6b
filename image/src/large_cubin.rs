//! Reads a large compressed cubin without holding its code in memory.
//!
//! A linked library's cubin can be hundreds of megabytes, of which the reader needs the start,
//! where NVIDIA's tools put the metadata, and the section table at the end.

use std::io::{self, Read};

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::FileHeader;

use crate::elf::Elf;
use crate::limits::Budget;
use crate::{Format, Image, cubin, identify};

/// How much of the start is kept.
const HEAD_SIZE: usize = 12 << 20;

/// The cubin of `size` bytes in the zstd `frame`. `None` leaves it to the ordinary reader: it is
/// small, or at fault, or has something needed in the part that was dropped.
pub(crate) fn read(frame: &[u8], size: usize, budget: &Budget) -> Option<Image> {
    let stated_size = zstd::zstd_safe::get_frame_content_size(frame).ok()?;
    if size < 2 * HEAD_SIZE || stated_size.is_some_and(|stated| stated != size as u64) {
        return None;
    }
    let mut stream = zstd::Decoder::with_buffer(frame).ok()?;
    // Pages that are never written take no memory. The allocator might clear them all.
    let mut bytes = memmap2::MmapMut::map_anon(size).ok()?;
    stream.read_exact(&mut bytes[..HEAD_SIZE]).ok()?;
    identify(&bytes[..HEAD_SIZE]).filter(|&format| format == Format::Cubin)?;

    let table = FileHeader64::<LE>::parse(&*bytes).ok()?.e_shoff(LE);
    let gap = HEAD_SIZE..usize::try_from(table).ok()?.clamp(HEAD_SIZE, size);
    io::copy(&mut (&mut stream).take(gap.len() as u64), &mut io::sink()).ok()?;
    stream.read_exact(&mut bytes[gap.end..]).ok()?;
    stream.read(&mut [0]).ok().filter(|&surplus| surplus == 0)?;
    cubin::read(&Elf::parse_around(&bytes, gap).ok()?, budget).ok()
}
