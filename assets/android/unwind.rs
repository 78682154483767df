//! Stands in for the NDK's libunwind. A release aborts on a panic, so nothing ever unwinds.
#![no_std]

unsafe extern "C" {
    safe fn abort() -> !;
}

/// Every backtrace is empty: 5 is `_URC_END_OF_STACK`.
#[unsafe(export_name = "_Unwind_Backtrace")]
extern "C" fn backtrace() -> i32 {
    5
}

macro_rules! never_called {
    ($($name:ident)*) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $name() -> ! {
                abort()
            }
        )*
    };
}

never_called! {
    _Unwind_GetDataRelBase _Unwind_GetIP _Unwind_GetIPInfo _Unwind_GetLanguageSpecificData
    _Unwind_GetRegionStart _Unwind_GetTextRelBase _Unwind_Resume _Unwind_SetGR _Unwind_SetIP
    _Unwind_GetCFA _Unwind_FindEnclosingFunction _Unwind_DeleteException _Unwind_RaiseException
}
