struct Term {
  char sign;
  double weight;
  int index;
};

__device__ double total;
__constant__ int taps[4];
__managed__ int calls = 40;

extern "C" __global__ void accumulate(short scale, Term term) {
  total += term.sign * scale * term.weight * taps[term.index];
  calls += 1;
}
