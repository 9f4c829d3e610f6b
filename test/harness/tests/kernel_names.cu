// Kernels whose names exercise the Itanium and MSVC manglings.

extern "C" __global__ void plain(int) {}
__global__ void k() {}
__global__ void overloaded(int, char, double) {}
__global__ void overloaded(dim3, dim3 *, const dim3 *) {}
static __global__ void internal(float *) {}
__attribute__((abi_tag("v2", "cxx11"))) __global__ void tagged(int) {}
__global__ void caf\u00e9(int) {}

namespace {
struct Hidden {};
__global__ void anonymous(Hidden, Hidden *) {}
} // namespace
namespace std {
__global__ void in_std(int) {}
template <class> struct allocator {};
template <class T> __global__ void fill(T *, allocator<T>) {}
} // namespace std
namespace outer::inner {
struct S {};
enum E { minus = -3 };
union U {};
__global__ void nested(S, E, U, S *) {}
static __global__ void nested_internal(S) {}
inline namespace v1 {
template <class... T> __global__ void pack(T...) {}
} // namespace v1
} // namespace outer::inner
using namespace outer::inner;

// MSVC writes the second use of an identifier as a digit.
namespace blur {
struct A {}; struct B {}; struct C {}; struct D {}; struct F {};
struct G {}; struct H {}; struct I {}; struct J {}; struct K {};
template <class...> struct Box {};
__global__ void blur() {}
__global__ void blur(A, B *, A *, Box<A, B>, Box<A, B> *) {}
__global__ void blur(A, B, C, D, F, G, H, I, J, K, I *, J *, K *, H *, A *) {}
__global__ void blur(int (*)(A, ...), int A::*, void (B::*)(A) const, A (*)[3][20], decltype(nullptr)) {}
template <class T, int N> __global__ void blur(T, A) {}
template __global__ void blur<A, 0>(A, A);
template __global__ void blur<Box<A>, -1000>(Box<A>, A);
} // namespace blur
struct same {};
__global__ void same(struct same, S, S *, struct same *) {}

struct Plain {
  static __global__ void member(Plain, int) {}
};
template <class T> struct __attribute__((abi_tag("tag"))) Holder {
  static __global__ void member(T *) {}
  template <class V> static __global__ void generic(V) {}
  struct Inner {
    static __global__ void member(Holder) {}
  };
};
template <auto... V> struct Values {
  static __global__ void member() {}
};
template <template <class> class> struct OfTemplate {
  static __global__ void member() {}
};
namespace lib {
template <class F> __global__ void apply(F) {}
template <class T> concept Small = sizeof(T) < 100;
template <Small T, auto N> __global__ void constrained(T) requires(N > 0) {}
template <bool, class = void> struct Enable { using type = int; };
template <class T> struct Traits { static constexpr bool value = true; };
} // namespace lib

int object, array[4];
void function(int);
void keep(...);

// A lambda's name holds the whole signature of the function around it.
template <class T, int N, class... R>
auto around(T t, T (&)[N + 1], typename lib::Enable<lib::Traits<T>::value && !(N < 2)>::type, R... r)
    -> decltype(static_cast<void>(t + -t), (int)sizeof(T) ? T{} : T(sizeof...(R)), (r, ...), void()) {
  auto first = [](int) {};
  auto second = [](auto, T *) {};
  keep(lib::apply<decltype(first)>, lib::apply<decltype(second)>);
}
struct Functor {
  Functor() {
    struct Local {};
    { struct Local {}; keep(lib::apply<Local>); }
    keep(lib::apply<Local>);
  }
  void operator()(int) const & {
    [] { auto inner = [] {}; keep(lib::apply<decltype(inner)>); }();
  }
};
inline auto at_namespace_scope = [] {};

void use() {
  keep(internal, anonymous, nested_internal, std::fill<int>, Plain::member);
  keep(pack<>, pack<int, S, S *, const volatile S *, E, Hidden>);
  keep(pack<_Float16, __bf16, unsigned __int128, char8_t, wchar_t, Vector<float, 4>>);
  keep(Holder<int>::member, Holder<S>::generic<Holder<S>>, Holder<Holder<U>>::Inner::member);
  keep(Holder<int[2][3]>::member, Holder<void(int, S &&) noexcept>::member);
  keep(Holder<int Plain::*>::member, Holder<void (Plain::*)() const &>::member);
  keep(Holder<std::allocator<char>>::member, OfTemplate<Holder>::member);
  keep(Values<>::member, Values<0, -5L, true, 'E', minus, nullptr>::member);
  keep(Values<&object, function>::member, lib::constrained<S, 10>);
  keep(lib::apply<decltype(at_namespace_scope)>, lib::apply<Values<10, &object, function>>);
  keep(lib::apply<Holder<const int[10]>>, lib::apply<OfTemplate<Holder>>, lib::apply<Holder<void(S &&)>>);
  around<int, 3>(0, array, 0, 'c');
  Functor()(0);
}
