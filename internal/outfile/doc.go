// Package outfile writes output files that appear whole or not at all.
//
// The bytes go to a hidden temporary file in the same folder, which takes the
// place of the target on Commit. Until then a file that was there is untouched.
//
//	f, err := outfile.Create(path)
//	if err != nil {
//		return err
//	}
//	defer f.Abort() // does nothing after Commit
//	if _, err := f.Write(data); err != nil {
//		return err
//	}
//	return f.Commit()
//
// [Write] does the same round a function. Call Create before long work, so that
// a missing folder is reported at once.
//
// A replaced file keeps its permissions, and a symbolic link stays a link to
// the new content. Devices, pipes and /dev/stdout cannot be replaced, so they
// are written directly. Writes are not buffered. Commit does not wait for the
// disk: the guarantee covers a run that fails or is killed, not a power cut.
package outfile
