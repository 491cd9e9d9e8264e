#pragma once

namespace bench {

/// The milliseconds that GL has spent on copies of frame buffers since the first call, which starts the timing. Each
/// copy is timed between two calls of glFinish(). It is 0 where GL calls are not counted.
double timeOfBufferCopies();

} // namespace bench
