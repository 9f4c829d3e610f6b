; A small library with one function for each way of being called.
target triple = "nvptx64-nvidia-cuda"

%Team = type { i32, i32, i32 }

@state = addrspace(4) externally_initialized global { i64, i32 } zeroinitializer
@version = addrspace(4) constant i32 7
@scratch = internal addrspace(1) global i32 0
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @scratch to ptr)], section "llvm.metadata"

define i32 @add_marker(i32 %x) #0 {
  %sum = call i32 @helper(i32 %x)
  ret i32 %sum
}

define internal i32 @helper(i32 %x) #0 {
  %sum = add i32 %x, 12345
  ret i32 %sum
}

define i32 @never_called() #0 {
  %value = call i32 @absent()
  ret i32 %value
}

declare i32 @absent()

define i32 @team_rank(ptr byval(%Team) align 4 %team) #0 {
  %at = getelementptr %Team, ptr %team, i32 0, i32 1
  %rank = load i32, ptr %at
  ret i32 %rank
}

define %Team @team_of(i32 %rank) #0 {
  %team = insertvalue %Team { i32 1, i32 0, i32 4242 }, i32 %rank, 1
  ret %Team %team
}

define void @team_into(ptr sret(%Team) %out) #0 {
  store %Team zeroinitializer, ptr %out
  ret void
}

define fastcc zeroext i8 @narrow(i8 zeroext %x) convergent #0 {
  %sum = add i8 %x, 77
  ret i8 %sum
}

define i32 @"odd name"(ptr addrspace(1) %p, ...) #0 {
  ret i32 0
}

define ptx_kernel void @a_kernel() #0 {
  ret void
}

attributes #0 = { "target-cpu"="sm_80" "target-features"="+ptx83,+sm_80" }
