define float @twice(float %x) {
  %y = fadd float %x, %x
  ret float %y
}
