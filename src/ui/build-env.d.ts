interface ImportMetaEnv {
  /** WXT sets it in the build for Firefox. */
  readonly FIREFOX: boolean;
}
