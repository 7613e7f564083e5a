! A plain matrix product. docs/builds.md shows how to compile it.
subroutine multiply(n, a, b, c)
  integer, intent(in) :: n
  real, intent(in) :: a(n, n), b(n, n)
  real, intent(out) :: c(n, n)
  integer :: i, j, k
  real :: total
  do i = 1, n
    do j = 1, n
      total = 0
      do k = 1, n
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end do
end subroutine

program main
  integer :: n, i
  real, allocatable :: a(:, :), c(:, :)
  n = 500 + command_argument_count()
  a = reshape([(real(mod(i, 7)), i = 1, n * n)], [n, n])
  allocate (c(n, n))
  call multiply(n, a, a, c)
  print '(f0.1)', c(123, 45)
end program
