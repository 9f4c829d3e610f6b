include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Rcir_Dialect : Dialect {
  let name = "rcir";
  let cppNamespace = "::rcir";
  let summary = "The host half of a GPU program";
  let description = [{
    The dialect names device images, the kernels and variables inside them, and
    launches. It sits on top of the `llvm` dialect, to which `--lower-prepare`
    turns it, and says nothing about device code.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let useDefaultTypePrinterParser = 1;
}

// Stored modules hold these numbers: add cases, and never renumber one.
class Rcir_Enum<string name, string summary, list<string> keywords>
    : I32EnumAttr<name, summary, !foreach(i, !range(keywords),
        I32EnumAttrCase<"is_" # keywords[i], i, keywords[i]>)> {
  let cppNamespace = "::rcir";
}

def Rcir_Runtime : Rcir_Enum<"Runtime", "a runtime", ["cuda", "hip", "openmp"]>;
def Rcir_Linkage : Rcir_Enum<"Linkage", "a linkage",
    ["internal", "linkonce_odr", "weak_odr", "extern"]>;
def Rcir_Visibility : Rcir_Enum<"Visibility", "a visibility",
    ["default", "hidden", "protected"]>;
def Rcir_VariableKind : Rcir_Enum<"VariableKind", "a kind of variable",
    ["device", "constant", "managed", "surface", "texture"]>;

def Rcir_AlignedType : TypeDef<Rcir_Dialect, "Aligned"> {
  let mnemonic = "aligned";
  let summary = "A struct declared with `alignas`";
  let description = [{
    CUDA's `float4` is `!rcir.aligned<!llvm.struct<(f32, f32, f32, f32)>, 16>`.
    The size is rounded up to the alignment, which is a power of two and no less
    than the struct's own. Any other type stands for a struct with that one
    member. It may be a member of a struct or an array.
  }];
  let parameters = (ins "::mlir::Type":$inner, "uint32_t":$alignment);
  let assemblyFormat = "`<` $inner `,` $alignment `>`";
}

def Rcir_OpaqueType : TypeDef<Rcir_Dialect, "Opaque"> {
  let mnemonic = "opaque";
  let summary = "Bytes known only by their size and alignment";
  let description = [{
    `!rcir.opaque<24, 8>` has 24 bytes, aligned to 8. How the host would pass it
    by value is unknown, so a kernel that takes one has a launcher and no stub.
    The launcher and `rcir.launch` take a pointer to the bytes.
  }];
  let parameters = (ins "uint64_t":$size, "uint32_t":$alignment);
  let assemblyFormat = "`<` $size `,` $alignment `>`";
}

def Rcir_Pointer : Type<
    CPred<"$_self == ::mlir::LLVM::LLVMPointerType::get($_self.getContext())">,
    "`!llvm.ptr`">,
    BuildableType<"::mlir::LLVM::LLVMPointerType::get($_builder.getContext())">;

// The verifiers are in Rust.
class Rcir_Op<string mnemonic, list<Trait> traits = []>
    : Op<Rcir_Dialect, mnemonic, traits>;

// Registration is an effect that no use shows, so a symbol is never dead.
class Rcir_SymbolOp<string mnemonic, list<Trait> traits = []>
    : Rcir_Op<mnemonic, traits # [Symbol, HasParent<"::mlir::ModuleOp">]> {
  let extraClassDeclaration = "bool canDiscardOnUseEmpty() { return false; }";
}

defvar Rcir_UsesSymbol = DeclareOpInterfaceMethods<SymbolUserOpInterface>;

def Rcir_FatbinOp : Rcir_SymbolOp<"fatbin"> {
  let summary = "A device image, and the runtime that it is registered with";
  let description = [{
    ```mlir
    rcir.fatbin @gpu cuda file "kernels.fatbin"
    rcir.fatbin @amd hip bytes "GPU binary would be here."
    rcir.fatbin @later cuda
    rcir.fatbin @linked hip external "my_bundle"
    rcir.fatbin @part cuda file "part.fatbin" relocatable "part-1"
    rcir.fatbin @all cuda file "all.fatbin" entry_table
    rcir.fatbin @omp openmp file "device.img"
    ```

    | clause | meaning |
    | --- | --- |
    | `file "F"` | The image is this file. A relative path starts beside the input file, or in the current folder for standard input. |
    | `between "A" and "B"` | Bytes that go before and after the file's. `--pack-images` writes a container this way, without reading a large file in. |
    | `bytes "B"` | The image is these bytes. |
    | `external ["S"]` | The image is the symbol `S`, supplied at link time. The default is `__cuda_fatbin` or `__hip_fatbin`. |
    | none of these | There is no image: kernels get stubs, and nothing is registered. |
    | `relocatable ["ID"]` | Relocatable device code, which a device link completes. `ID` tells this unit from the others in the link: CUDA's module id and HIP's CUID hash are made from it. For OpenMP it selects the section `.llvm.offloading.relocatable`. |
    | `entry_table` | Registers the kernels and variables in the linker's table of offload entries. OpenMP images always do, all of a module's in one descriptor. |
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    Rcir_Runtime:$runtime,
    OptionalAttr<StrAttr>:$file,
    OptionalAttr<StrAttr>:$before,
    OptionalAttr<StrAttr>:$after,
    OptionalAttr<StrAttr>:$bytes,
    UnitAttr:$external,
    OptionalAttr<StrAttr>:$image_symbol,
    UnitAttr:$relocatable,
    OptionalAttr<StrAttr>:$unit_id,
    UnitAttr:$entry_table);
  let assemblyFormat = [{
    $sym_name $runtime (`file` $file^)? (`between` $before^ `and` $after)?
    (`bytes` $bytes^)? (`external` $external^)? ($image_symbol^)?
    (`relocatable` $relocatable^)? ($unit_id^)? (`entry_table` $entry_table^)?
    attr-dict
  }];
  let hasVerifier = 1;
}

def Rcir_KernelOp : Rcir_SymbolOp<"kernel", [Rcir_UsesSymbol]> {
  let summary = "A kernel in an image";
  let description = [{
    ```mlir
    rcir.kernel @saxpy in @gpu : (f32, !llvm.ptr, i32) -> ()
    rcir.kernel @blur in @gpu as "blur_v2" stub "blur_stub" : (!llvm.struct<(i32, f64)>, ui32) -> ()
    rcir.kernel linkonce_odr hidden @_Z4fillIiEvPT_ in @gpu : (!llvm.ptr) -> ()
    ```

    `as` is the name inside the image, and defaults to the symbol. `stub` is the
    host function that `<<<…>>>` calls, and defaults to clang's name for it. Under
    HIP the symbol is a handle that points at the stub; under CUDA it is a second
    name for the stub.

    | linkage | meaning |
    | --- | --- |
    | none | Other objects can refer to it. |
    | `internal` | Only this module can. |
    | `linkonce_odr`, `weak_odr` | Several objects may define it, as with templates. |
    | `extern` | Another object defines and registers it. |

    Without `default`, `hidden` or `protected`, the pass's `visibility` applies.

    A parameter is `i1`, an integer of 8 to 128 bits (signed in C unless it is
    `ui8` to `ui128`), `f16`, `bf16`, `f32`, `f64`, `!llvm.ptr`, a `vector` of 2 or
    more elements and at most 64 bytes, an `!llvm.struct` of these and of
    `!llvm.array`s, `!rcir.aligned` or `!rcir.opaque`. Together they have at most
    32,764 bytes.
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    FlatSymbolRefAttr:$fatbin,
    TypeAttrOf<FunctionType>:$function_type,
    OptionalAttr<Rcir_Linkage>:$linkage,
    OptionalAttr<Rcir_Visibility>:$exposure,
    OptionalAttr<StrAttr>:$device_name,
    OptionalAttr<StrAttr>:$stub);
  let assemblyFormat = [{
    ($linkage^)? ($exposure^)? $sym_name `in` $fatbin (`as` $device_name^)?
    (`stub` $stub^)? attr-dict `:` $function_type
  }];
  let hasVerifier = 1;
}

def Rcir_GlobalOp : Rcir_SymbolOp<"global", [Rcir_UsesSymbol]> {
  let summary = "A variable in an image";
  let description = [{
    ```mlir
    rcir.global device @counter in @gpu : i32
    rcir.global internal constant @taps in @gpu as "filter_taps" : !llvm.array<16 x f32>
    rcir.global managed @limit(5 : i32) in @amd : i32
    rcir.global texture @photo in @amd dimensions 2 normalized : !rcir.opaque<88, 8>
    ```

    The symbol is the host's shadow, whose address `cudaMemcpyToSymbol` takes. For
    a `managed` variable it is a pointer that the runtime fills in during
    registration. Only that kind takes a value: a number, a `dense` list of
    numbers for an array or a vector, a `[…]` list with a value for each member, or
    a string of all its bytes. Without one it starts at zero under HIP, and as the
    image has it under CUDA.

    A `surface` or a `texture` needs `dimensions`, the runtime's number for its
    shape. Linkage, visibility and `as` are as for `rcir.kernel`.
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    FlatSymbolRefAttr:$fatbin,
    Rcir_VariableKind:$kind,
    TypeAttr:$global_type,
    OptionalAttr<Rcir_Linkage>:$linkage,
    OptionalAttr<Rcir_Visibility>:$exposure,
    OptionalAttr<StrAttr>:$device_name,
    OptionalAttr<AnyAttr>:$value,
    OptionalAttr<I32Attr>:$dimensions,
    UnitAttr:$normalized);
  let assemblyFormat = [{
    ($linkage^)? ($exposure^)? $kind $sym_name (`(` $value^ `)`)? `in` $fatbin
    (`as` $device_name^)? (`dimensions` $dimensions^)? (`normalized` $normalized^)?
    attr-dict `:` $global_type
  }];
  let hasVerifier = 1;
}

def Rcir_LaunchOp : Rcir_Op<"launch", [AttrSizedOperandSegments, Rcir_UsesSymbol]> {
  let summary = "Launches a kernel, and gives the runtime's status";
  let description = [{
    ```mlir
    %status = rcir.launch @saxpy blocks(%gx, %gy, %gz) threads(%bx, %by, %bz)
                clusters(%cx, %cy, %cz) shared(%bytes) stream(%s)
                args(%a, %x, %n : f32, !llvm.ptr, i32)
    ```

    It does not wait for the kernel. `blocks` counts the blocks of the whole grid.
    `clusters` gives the blocks in one cluster, and needs CUDA.

    An argument has its parameter's type, or that type with signless integers and
    without `!rcir.aligned`. For `!rcir.opaque` it is a pointer to the bytes.
  }];
  let arguments = (ins
    FlatSymbolRefAttr:$kernel,
    I32:$grid_x, I32:$grid_y, I32:$grid_z,
    I32:$block_x, I32:$block_y, I32:$block_z,
    Variadic<I32>:$cluster,
    Optional<I64>:$shared_bytes,
    Optional<Rcir_Pointer>:$stream,
    Variadic<AnyType>:$args);
  let results = (outs I32:$status);
  let assemblyFormat = [{
    $kernel `blocks` `(` $grid_x `,` $grid_y `,` $grid_z `)`
    `threads` `(` $block_x `,` $block_y `,` $block_z `)`
    (`clusters` `(` $cluster^ `)`)? (`shared` `(` $shared_bytes^ `)`)?
    (`stream` `(` $stream^ `)`)? (`args` `(` $args^ `:` type($args) `)`)? attr-dict
  }];
}

class Rcir_AddressOp<string mnemonic, list<Trait> traits>
    : Rcir_Op<mnemonic, traits # [Rcir_UsesSymbol]> {
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs Rcir_Pointer:$address);
  let assemblyFormat = "$symbol attr-dict `:` type($address)";
}

def Rcir_KernelHandleOp : Rcir_AddressOp<"kernel_handle", [Pure]> {
  let summary = "What `cudaLaunchKernel` or `hipLaunchKernel` takes for a kernel";
}

def Rcir_FatbinHandleOp : Rcir_AddressOp<"fatbin_handle", [MemoryEffects<[MemRead]>]> {
  let summary = "What the registration of an image returned";
  let description = "It is null before registration, and when there is no image.";
}

def Rcir_GlobalAddressOp : Rcir_AddressOp<"global_address",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "The address by which the host knows a variable";
  let description = [{
    This is the address of the shadow, or for a `managed` variable that of its
    storage. The latter is known only once the image is registered, so the
    initializer of a global cannot use it.
  }];
}
