target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @transpose(ptr %a, ptr %b, i64 %n) {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %from = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j
  %to = getelementptr inbounds [64 x i32], ptr %b, i64 %j, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %columns, label %row.done

row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %rows, label %done

done:
  ret void
}

define void @diagonal(ptr %a, ptr %b, i64 %n) {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %to = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j
  %from = getelementptr inbounds [64 x i32], ptr %to, i64 -1, i64 1
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %columns, label %row.done

row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %rows, label %done

done:
  ret void
}

define void @columns(ptr %a, ptr %b, i64 %n) {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %to = getelementptr inbounds [64 x i32], ptr %a, i64 %j, i64 %i
  %x = load i32, ptr %to
  %y = add i32 %x, 1
  store i32 %y, ptr %to
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %columns, label %row.done

row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %rows, label %done

done:
  ret void
}
