// Only a typed pointer says how much these intrinsics access.
int bump(short *p) { return __builtin_arm_strex((short)(__builtin_arm_ldrex(p) + 1), p); }

#pragma clang section text = "__TEXT,__cold"
void elsewhere(void) {}
