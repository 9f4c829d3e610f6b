#include <stdio.h>

void use_all(void);
void __cudaRegisterFatBinaryEnd(void *handle);

void show_value(int *value) { printf("value %d\n", *value); }

// The tracing runtime names the image, whichever vendor's it is.
void show_handle(void *handle) { __cudaRegisterFatBinaryEnd(handle); }

int main(void) { use_all(); }
