; Prints a smoothed signal's checksum and spread. Only @smooth divides a negative number.
@format = private constant [23 x i8] c"checksum %d spread %d\0A\00"
@signal = internal global [12 x i32] zeroinitializer
@seed = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @sow, ptr null }]

declare i32 @printf(ptr, ...)

define internal void @sow() {
  store i32 7, ptr @seed
  ret void
}

define internal i32 @next() {
  %old = load i32, ptr @seed
  %scaled = mul i32 %old, 75
  %moved = add i32 %scaled, 74
  %new = urem i32 %moved, 65537
  store i32 %new, ptr @seed
  %low = and i32 %new, 255
  %centred = sub i32 %low, 128
  ret i32 %centred
}

define internal void @fill() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %slot = getelementptr i32, ptr @signal, i32 %i
  %sample = call i32 @next()
  store i32 %sample, ptr %slot
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, 12
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal i32 @smooth() {
entry:
  %level = alloca i32
  store i32 0, ptr %level
  br label %filter
filter:
  %i = phi i32 [ 0, %entry ], [ %i.next, %store ]
  %slot = getelementptr i32, ptr @signal, i32 %i
  %sample = load i32, ptr %slot
  %loud = icmp sgt i32 %sample, 100
  br i1 %loud, label %clip, label %mix
clip:
  store i32 100, ptr %level
  br label %store
mix:
  %before = load i32, ptr %level
  %weighted = mul i32 %before, 3
  %total = add i32 %weighted, %sample
  %mean = sdiv i32 %total, 4
  %biased = add i32 %mean, 1
  store i32 %biased, ptr %level
  br label %store
store:
  %out = load i32, ptr %level
  store i32 %out, ptr %slot
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, 12
  br i1 %more, label %filter, label %sum
sum:
  %j = phi i32 [ 0, %store ], [ %j.next, %sum ]
  %acc = phi i32 [ 0, %store ], [ %acc.next, %sum ]
  %at = getelementptr i32, ptr @signal, i32 %j
  %value = load i32, ptr %at
  %shifted = mul i32 %acc, 5
  %acc.next = add i32 %shifted, %value
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, 12
  br i1 %again, label %sum, label %done
done:
  ret i32 %acc.next
}

define internal i32 @spread(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %loop ]
  %half = sdiv i32 %i, 2
  %acc.next = add i32 %acc, %half
  %i.next = add i32 %i, 3
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %acc.next
}

define i32 @main() {
  call void @fill()
  %checksum = call i32 @smooth()
  %spread = call i32 @spread(i32 30)
  call i32 (ptr, ...) @printf(ptr @format, i32 %checksum, i32 %spread)
  ret i32 0
}
