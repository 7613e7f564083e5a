CFLAGS = -O3 -MMD
program: main.o product.o
	$(CC) $^ -o $@
-include *.d
