<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.gridcade">
  <!-- From targetSdk 36, Back no longer reaches onBackPressed. -->
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="35"/>
  <uses-feature android:glEsVersion="0x00020000" android:required="true"/>
  <uses-feature android:name="android.hardware.touchscreen" android:required="false"/>
  <!-- With no backup, nothing of the player's leaves the device unless they export it. -->
  <application
      android:label="Gridcade"
      android:icon="@mipmap/launcher"
      android:appCategory="game"
      android:allowBackup="false"
      android:extractNativeLibs="true"
      android:theme="@android:style/Theme.Material.NoActionBar">
    <!-- The Activity takes these changes itself, so that the game keeps its surface. -->
    <activity
        android:name=".MainActivity"
        android:exported="true"
        android:launchMode="singleTask"
        android:screenOrientation="fullUser"
        android:windowSoftInputMode="adjustNothing"
        android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|density|keyboard|keyboardHidden|navigation|uiMode|locale|layoutDirection|fontScale|colorMode|touchscreen|mcc|mnc">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
      <!-- Levels and maps have no type of their own, so they come as text, XML, JSON or plain bytes. -->
      <intent-filter>
        <action android:name="android.intent.action.VIEW"/>
        <action android:name="android.intent.action.SEND"/>
        <category android:name="android.intent.category.DEFAULT"/>
        <data android:mimeType="video/*"/>
        <data android:mimeType="image/*"/>
        <data android:mimeType="text/plain"/>
        <data android:mimeType="text/xml"/>
        <data android:mimeType="application/xml"/>
        <data android:mimeType="application/json"/>
        <data android:mimeType="application/octet-stream"/>
      </intent-filter>
    </activity>
  </application>
</manifest>
