struct Term {
  char sign;
  double weight;
};
struct alignas(64) Line {
  int first;
};

__device__ double total;
__managed__ int calls = 40;

extern "C" __global__ void accumulate(short scale, Term term, Line line) {
  total = scale * term.sign * term.weight + line.first;
  calls++;
}

extern "C" __global__ void use_shared(int last) {
  extern __shared__ volatile int words[];
  words[last] = last;
  total = words[last];
}
