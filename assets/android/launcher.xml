<?xml version="1.0" encoding="utf-8"?>
<!-- A launcher shows the middle two thirds of an adaptive icon. The colour is the palette's sea. -->
<adaptive-icon xmlns:android="http://schemas.android.com/apk/res/android">
  <background><color android:color="#27609c"/></background>
  <foreground><inset android:drawable="@mipmap/icon" android:inset="16%"/></foreground>
</adaptive-icon>
