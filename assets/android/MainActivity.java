package org.gridcade;

import static java.nio.charset.StandardCharsets.UTF_8;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.ActivityNotFoundException;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.ContentResolver;
import android.content.DialogInterface;
import android.content.Intent;
import android.database.Cursor;
import android.media.AudioManager;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.os.Parcelable;
import android.os.SystemClock;
import android.provider.OpenableColumns;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.SurfaceHolder;
import android.view.SurfaceView;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager;
import android.webkit.MimeTypeMap;
import android.widget.EditText;
import android.widget.FrameLayout;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import quad_native.QuadNative;

/**
 * The app's one Activity; the other half is src/platform/native/android. It calls nothing newer
 * than API 23 and has no lambdas, so that Debian's tools can build it.
 */
public final class MainActivity extends Activity
        implements SurfaceHolder.Callback, View.OnTouchListener, View.OnApplyWindowInsetsListener {
    private static final int PICK = 1;
    private static final int CREATE = 2;
    private static final int INK = 0xff1a1628;
    private static final int SWAP_MILLISECONDS = 50;
    // The phases of a touch, as miniquad numbers them.
    private static final int MOVED = 0;
    private static final int ENDED = 1;
    private static final int STARTED = 2;
    private static final int CANCELLED = 3;

    static {
        System.loadLibrary("gridcade");
    }

    /** Each is a kind, a new line, and its text. The game's thread takes them. */
    private static final Queue<String> arrivals = new ConcurrentLinkedQueue<>();
    private final Queue<String> exportNames = new ArrayDeque<>();
    private final Queue<byte[]> exportContents = new ArrayDeque<>();
    // The game starts once in a process, and shows in the newest Activity.
    private static MainActivity current;
    private static boolean started;
    private static boolean hasSurface;
    private static boolean fullScreen;
    private SurfaceView surface;
    private boolean resumed;

    /**
     * Tells the game that something has happened, and has it draw a frame if it can. When the news is
     * that the surface is going, this returns once the game has made its last frame.
     */
    private static native void changed(boolean hasSurface, float density);

    /** Goes before a resume or a resize, for each of which macroquad asks for a frame by itself. */
    private static native void expectFrame();

    private void wake() {
        changed(hasSurface, current.getResources().getDisplayMetrics().density);
    }

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        if (current != null) {
            current.retire();
        }
        current = this;
        surface = new SurfaceView(this);
        surface.getHolder().addCallback(this);
        surface.setOnTouchListener(this);
        FrameLayout frame = new FrameLayout(this);
        frame.setBackgroundColor(INK);
        frame.setOnApplyWindowInsetsListener(this);
        frame.addView(surface);
        setContentView(frame);
        setVolumeControlStream(AudioManager.STREAM_MUSIC);
        // A relaunch brings the first intent again, and its file is not to be opened twice.
        if (state == null && (getIntent().getFlags() & Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY) == 0) {
            onNewIntent(getIntent());
        }
    }

    /** Keeps the game clear of the bars and the cut-out, under which Android 15 draws every app. */
    @Override
    public WindowInsets onApplyWindowInsets(View frame, WindowInsets insets) {
        frame.setPadding(insets.getSystemWindowInsetLeft(), insets.getSystemWindowInsetTop(),
                insets.getSystemWindowInsetRight(), insets.getSystemWindowInsetBottom());
        return insets.consumeSystemWindowInsets();
    }

    @Override
    protected void onResume() {
        super.onResume();
        resumed = true;
        resumeGame();
    }

    /** miniquad asks for a frame when it resumes, and would spin until there was a surface. */
    private void resumeGame() {
        if (resumed && hasSurface) {
            expectFrame();
            QuadNative.activityOnResume();
        }
        wake();
    }

    @Override
    protected void onPause() {
        super.onPause();
        resumed = false;
        if (hasSurface && current == this) {
            QuadNative.activityOnPause();
        }
        wake();
    }

    /** Even a singleTask Activity is made again: for a new wallpaper, or when another app wants a result. */
    private void retire() {
        surface.getHolder().removeCallback(this);
        if (hasSurface) {
            surfaceDestroyed(surface.getHolder());
        }
        // After a relaunch, finishing the old one would finish the new one.
        if (!isDestroyed()) {
            finish();
        }
    }

    @Override
    public void surfaceCreated(SurfaceHolder holder) {
        // miniquad spins from its start until it has a surface, and with the screen off none comes.
        if (!started) {
            started = true;
            QuadNative.activityOnCreate(this);
        }
        QuadNative.surfaceOnSurfaceCreated(holder.getSurface());
        hasSurface = true;
        resumeGame();
    }

    @Override
    public void surfaceChanged(SurfaceHolder holder, int format, int width, int height) {
        expectFrame();
        QuadNative.surfaceOnSurfaceChanged(holder.getSurface(), width, height);
        wake();
    }

    @Override
    public void surfaceDestroyed(SurfaceHolder holder) {
        // Any input since onPause, such as a cancelled touch, has woken the game again.
        QuadNative.activityOnPause();
        hasSurface = false;
        wake();
        // miniquad has still to show that last frame, and gives no sign of when it has.
        SystemClock.sleep(SWAP_MILLISECONDS);
        QuadNative.surfaceOnSurfaceDestroyed(holder.getSurface());
    }

    @Override
    public boolean onTouch(View view, MotionEvent event) {
        if (!started) {
            return false;
        }
        int action = event.getActionMasked();
        boolean down = action == MotionEvent.ACTION_DOWN || action == MotionEvent.ACTION_POINTER_DOWN;
        boolean up = action == MotionEvent.ACTION_UP || action == MotionEvent.ACTION_POINTER_UP;
        int phase = down ? STARTED : up ? ENDED : action == MotionEvent.ACTION_CANCEL ? CANCELLED : MOVED;
        for (int i = 0; i < event.getPointerCount(); i++) {
            if (!(down || up) || i == event.getActionIndex()) {
                QuadNative.surfaceOnTouch(event.getPointerId(i), phase, event.getX(i), event.getY(i));
            }
        }
        wake();
        return true;
    }

    /** The system keeps its own keys, the volume keys among them. Back returns as onBackPressed. */
    @Override
    public boolean dispatchKeyEvent(KeyEvent event) {
        if (event.isSystem() || !started) {
            return super.dispatchKeyEvent(event);
        }
        if (event.getAction() == KeyEvent.ACTION_DOWN) {
            QuadNative.surfaceOnKeyDown(event.getKeyCode());
            int letter = event.getUnicodeChar(event.getMetaState() & ~KeyEvent.META_CTRL_MASK);
            if (letter >= ' ') {
                QuadNative.surfaceOnCharacter(event.isCtrlPressed() ? letter & 31 : letter);
            }
        } else if (event.getAction() == KeyEvent.ACTION_UP) {
            QuadNative.surfaceOnKeyUp(event.getKeyCode());
        }
        wake();
        return true;
    }

    @Override
    public void onBackPressed() {
        if (!started) {
            super.onBackPressed();
            return;
        }
        QuadNative.surfaceOnKeyDown(KeyEvent.KEYCODE_BACK);
        QuadNative.surfaceOnKeyUp(KeyEvent.KEYCODE_BACK);
        wake();
    }

    /** "Open with", or something that another app has shared. */
    @Override
    protected void onNewIntent(Intent intent) {
        Parcelable file = intent.getData();
        if (file == null) {
            file = intent.getParcelableExtra(Intent.EXTRA_STREAM);
        }
        CharSequence text = intent.getCharSequenceExtra(Intent.EXTRA_TEXT);
        if (file instanceof Uri) {
            arrive("files", file.toString());
        } else if (text != null) {
            arrive("pasted", text.toString());
        }
    }

    private void arrive(String kind, String text) {
        arrivals.add(kind + "\n" + text);
        wake();
    }

    /** The game's thread calls this. It answers questions at once, and leaves the rest to the UI thread. */
    public byte[] serve(byte[] verbBytes, byte[] textBytes, final byte[] content) {
        final String verb = new String(verbBytes, UTF_8);
        final String text = new String(textBytes, UTF_8);
        String answer = null;
        switch (verb) {
            case "arrival": answer = arrivals.poll(); break;
            case "folder": answer = getFilesDir().getPath(); break;
            case "locale": answer = Locale.getDefault().toLanguageTag(); break;
            case "open": answer = open(Uri.parse(text)); break;
            case "name": answer = name(Uri.parse(text)); break;
            default:
                runOnUiThread(new Runnable() {
                    @Override
                    public void run() {
                        if (!current.isFinishing() && !current.isDestroyed()) {
                            current.perform(verb, text, content);
                        }
                    }
                });
        }
        return answer == null ? null : answer.getBytes(UTF_8);
    }

    /** The number of a descriptor that the game now owns, or else what went wrong. */
    private String open(Uri file) {
        // A file: address from another app could point at this app's own files.
        if (!ContentResolver.SCHEME_CONTENT.equals(file.getScheme())) {
            return "pick it with Open";
        }
        try (ParcelFileDescriptor opened = getContentResolver().openFileDescriptor(file, "r")) {
            boolean plain = opened != null && opened.getStatSize() >= 0;
            return plain ? String.valueOf(opened.detachFd()) : "save it on this device first";
        } catch (IOException | RuntimeException error) {
            return "(" + error.getClass().getSimpleName() + ")";
        }
    }

    private String name(Uri file) {
        String[] column = {OpenableColumns.DISPLAY_NAME};
        try (Cursor row = getContentResolver().query(file, column, null, null, null)) {
            return row != null && row.moveToFirst() ? row.getString(0) : file.getLastPathSegment();
        } catch (RuntimeException error) {
            return file.getLastPathSegment();
        }
    }

    private void perform(String verb, String text, byte[] content) {
        ClipboardManager clipboard = getSystemService(ClipboardManager.class);
        switch (verb) {
            case "pick":
                choose(new Intent(Intent.ACTION_OPEN_DOCUMENT).putExtra(Intent.EXTRA_ALLOW_MULTIPLE, true), "*/*", PICK);
                break;
            case "export":
                exportNames.add(text);
                exportContents.add(content);
                if (exportNames.size() == 1) {
                    exportNext();
                }
                break;
            case "copy":
                try {
                    clipboard.setPrimaryClip(ClipData.newPlainText("Gridcade", text));
                } catch (RuntimeException tooLarge) {
                    arrive("failed", "it is too large for the clipboard");
                }
                break;
            case "paste":
                ClipData clip = clipboard.getPrimaryClip();
                boolean empty = clip == null || clip.getItemCount() == 0;
                arrive("pasted", empty ? "" : clip.getItemAt(0).coerceToText(this).toString());
                break;
            case "ask":
                ask(text, new String(content, UTF_8));
                break;
            case "fullscreen":
                fullScreen = !fullScreen;
                onWindowFocusChanged(true);
                break;
            case "leave":
                if (isTaskRoot()) {
                    moveTaskToBack(true);
                } else {
                    finish();
                }
                break;
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    /** miniquad calls this as it starts and resumes, and crashes without it. The bars are the player's choice. */
    public void setFullScreen(boolean wanted) {}

    /** The system brings its bars back whenever another window has been in front. */
    @Override
    public void onWindowFocusChanged(boolean focused) {
        super.onWindowFocusChanged(focused);
        int hidden = View.SYSTEM_UI_FLAG_FULLSCREEN | View.SYSTEM_UI_FLAG_HIDE_NAVIGATION
                | View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY;
        getWindow().getDecorView().setSystemUiVisibility(fullScreen ? hidden : 0);
    }

    private void ask(String prompt, String text) {
        final EditText field = new EditText(this);
        field.setSingleLine();
        field.setText(text);
        field.selectAll();
        DialogInterface.OnClickListener answer = new DialogInterface.OnClickListener() {
            @Override
            public void onClick(DialogInterface dialog, int button) {
                arrive("typed", button == DialogInterface.BUTTON_POSITIVE ? field.getText().toString() : "");
            }
        };
        AlertDialog dialog = new AlertDialog.Builder(this).setTitle(prompt).setView(field)
                .setPositiveButton(android.R.string.ok, answer).setNegativeButton(android.R.string.cancel, answer)
                .create();
        dialog.setCanceledOnTouchOutside(false);
        dialog.setOnCancelListener(new DialogInterface.OnCancelListener() {
            @Override
            public void onCancel(DialogInterface cancelled) {
                arrive("typed", "");
            }
        });
        // Since Android 9 nothing has the focus at first, and so no keyboard would come up.
        dialog.getWindow().setSoftInputMode(WindowManager.LayoutParams.SOFT_INPUT_STATE_VISIBLE);
        dialog.show();
        field.requestFocus();
    }

    private void choose(Intent intent, String type, int request) {
        try {
            startActivityForResult(intent.addCategory(Intent.CATEGORY_OPENABLE).setType(type), request);
        } catch (ActivityNotFoundException error) {
            onActivityResult(request, RESULT_CANCELED, null);
            arrive("failed", "this device has no file picker");
        }
    }

    private void exportNext() {
        if (!exportNames.isEmpty()) {
            String name = exportNames.peek();
            // With a type that does not match its ending, a second "a.png" is named "a.png (1)".
            String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(name.substring(name.lastIndexOf('.') + 1));
            Intent create = new Intent(Intent.ACTION_CREATE_DOCUMENT).putExtra(Intent.EXTRA_TITLE, name);
            choose(create, type == null ? "application/octet-stream" : type, CREATE);
        }
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        if (result != RESULT_OK || data == null) {
            exportNames.clear();
            exportContents.clear();
        } else if (request == PICK) {
            ClipData many = data.getClipData();
            StringBuilder files = new StringBuilder();
            for (int i = 0; i < (many == null ? 1 : many.getItemCount()); i++) {
                Uri file = many == null ? data.getData() : many.getItemAt(i).getUri();
                if (file != null) {
                    keepAccess(file);
                    files.append(file).append('\n');
                }
            }
            if (files.length() > 0) {
                arrive("files", files.toString());
            }
        } else {
            exportNames.poll();
            write(data.getData(), exportContents.poll());
            exportNext();
        }
    }

    /** So that Slide finds its video again after a restart. */
    private void keepAccess(Uri file) {
        try {
            getContentResolver().takePersistableUriPermission(file, Intent.FLAG_GRANT_READ_URI_PERMISSION);
        } catch (SecurityException notOffered) {
            // The file still opens now, and is asked for again later.
        }
    }

    /** The content is missing if the app was killed while the picker was in front. */
    private void write(final Uri file, final byte[] content) {
        if (content == null) {
            arrive("failed", "the app was closed meanwhile");
            return;
        }
        new Thread() {
            @Override
            public void run() {
                try (OutputStream out = overwrite(file)) {
                    out.write(content);
                } catch (IOException | RuntimeException error) {
                    report("failed", error.toString());
                    return;
                }
                report("exported", "");
            }
        }.start();
    }

    /** Providers differ in the modes that they take, and "w" may leave the end of a longer file. */
    private OutputStream overwrite(Uri file) throws IOException {
        for (String mode : new String[] {"wt", "rwt"}) {
            try {
                return getContentResolver().openOutputStream(file, mode);
            } catch (IOException | RuntimeException refused) {
                // The next mode is tried.
            }
        }
        return getContentResolver().openOutputStream(file, "w");
    }

    private void report(final String kind, final String text) {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                arrive(kind, text);
            }
        });
    }
}
