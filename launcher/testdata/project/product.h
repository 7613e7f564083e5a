void product(int n, const float *a, const float *b, float *c);
