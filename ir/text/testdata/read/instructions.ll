target triple = "i686-unknown-linux-gnu"

declare void @callee(i32, ...)
declare fastcc float @pure(float)
declare i32 @personality(...)

define i32 @arithmetic(i32 %a, i32 %b, float %x, <2 x ptr> %v, ptr %p) {
  %1 = add nsw nuw i32 %a, %b
  %2 = sub i32 %1, -1
  %3 = mul nuw i32 %2, %2
  %4 = udiv exact i32 %3, 2
  %5 = sdiv i32 %4, 3
  %6 = urem i32 %5, 4
  %7 = srem i32 %6, 5
  %8 = shl nsw i32 %7, 1
  %9 = lshr exact i32 %8, 1
  %10 = ashr i32 %9, 1
  %11 = and i32 %10, 7
  %12 = or disjoint i32 %11, 8
  xor i32 %12, 1
  %f1 = fneg nnan float %x
  %f2 = fadd fast float %f1, 1.0
  %f3 = fsub ninf nsz float %f2, %x
  %f4 = fmul arcp contract float %f3, %x
  %f5 = fdiv afn reassoc float %f4, %x, !fpmath !{float 2.5}
  %f6 = frem float %f5, %x
  %c1 = icmp samesign ult i32 %a, %b
  %c2 = fcmp nnan une float %x, %f6
  %c3 = icmp eq <2 x ptr> %v, zeroinitializer
  %s = select nsz i1 %c1, float %x, float %f6
  %t1 = trunc nuw nsw i32 %a to i8
  %t2 = zext nneg i8 %t1 to i64
  %t3 = sext i8 %t1 to i16
  %t4 = fptrunc fast float %x to half
  %t5 = fpext nnan float %x to fp128
  %t6 = fptoui float %x to i32
  %t7 = fptosi float %x to i32
  %t8 = uitofp nneg i32 %a to float
  %t9 = sitofp i32 %a to double
  %u1 = ptrtoint ptr %p to i32
  %u2 = ptrtoaddr ptr %p to i32
  %u3 = inttoptr i32 %a to ptr, !dereferenceable !{i64 4}
  %u4 = bitcast i32 %a to <2 x i16>
  %u5 = addrspacecast ptr %p to ptr addrspace(1)
  %u6 = freeze i32 %a
  %u7 = va_arg ptr %p, double
  %e = extractelement <2 x i16> %u4, i64 0
  %i = insertelement <2 x i16> %u4, i16 %e, i32 1
  %h = shufflevector <2 x i16> %i, <2 x i16> poison, <3 x i32> <i32 1, i32 undef, i32 3>
  %m = insertvalue { i32, [2 x float] } undef, float %x, 1, 0
  %n = extractvalue { i32, [2 x float] } %m, 1, !note !{}
  ret i32 %13
}

define void @memory(ptr %p, i32 %n) {
  %a = alloca double
  %b = alloca i8, i32 %n, align 32, addrspace(3)
  %c = alloca inalloca { i32 }, addrspace(0), !note !{}
  %d = alloca swifterror ptr
  %l1 = load i64, ptr %p
  %l2 = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4, !note !{}
  store volatile double 0.0, ptr %a, !nontemporal !{i32 1}
  store atomic i32 %l2, ptr %p seq_cst, align 8
  fence syncscope("agent") release
  %x = cmpxchg weak volatile ptr %p, i64 %l1, i64 0 acq_rel monotonic
  %r1 = atomicrmw volatile usub_sat ptr %p, i16 1 monotonic, align 8
  %r2 = atomicrmw fmaximum ptr %p, float 1.0 syncscope("wave") seq_cst
  %g1 = getelementptr inbounds nuw { i8, [4 x i32] }, ptr %p, i32 %n, i32 1, i64 2
  %g2 = getelementptr nusw i8, ptr %p, <2 x i32> <i32 1, i32 2>, !note !{}
  %g3 = getelementptr i8, ptr %p
  ret void
}

define float @flow(i32 %n, ptr %f, ...) personality ptr @personality {
entry:
  switch i32 %n, label %loop [ i32 0, label %out  i32 1, label %out ]
loop:
  %x = phi nnan float [ 0.0, %entry ], [ %y, %next ]
  %k = phi i32 [ 0, %entry ], [ %k, %next ], !note !{}
  %y = tail call fast fastcc noundef float @pure(float noundef %x) nounwind [ "deopt"(i32 %n, float %x), "empty"() ]
  notail call void (i32, ...) %f(i32 signext 1, ptr byval(i64) align 8 %f)
  invoke void (i32, ...) @callee(i32 0) cold to label %next unwind label %pad
next:
  callbr void asm sideeffect alignstack inteldialect "jmp ${0:l}", "!i"() to label %loop [label %out]
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @pure]
  resume { ptr, i32 } %e
out:
  call void asm unwind "nop", ""()
  %r = musttail call float (i32, ptr, ...) @flow(i32 %n, ptr %f, ...)
  ret float %r
  unreachable
}

define void @funclets() personality ptr @personality {
  invoke void (i32, ...) @callee(i32 0) to label %done unwind label %dispatch
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void (i32, ...) @callee(i32 1) [ "funclet"(token %catch) ]
  catchret from %catch to label %done
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
