#pragma once

#include "mlir/CAPI/Support.h"
#include "llvm/Support/raw_ostream.h"

// Unlike the C API's own stream this one is buffered, so calls are few.
class CallbackStream : public llvm::raw_ostream {
public:
  CallbackStream(MlirStringCallback callback, void *data)
      : callback(callback), data(data) {
    SetBufferSize(1 << 16);
  }
  ~CallbackStream() override { flush(); }

private:
  void write_impl(const char *bytes, size_t size) override {
    callback({bytes, size}, data);
    position += size;
  }
  uint64_t current_pos() const override { return position; }

  MlirStringCallback callback;
  void *data;
  uint64_t position = 0;
};
