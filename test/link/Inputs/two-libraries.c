void a_use(int), b_use(int);

int main(void) {
  a_use(1);
  b_use(2);
}
