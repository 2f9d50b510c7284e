<?xml version="1.0" encoding="UTF-8"?>
<!-- The types in the desktop entry that shared-mime-info lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tandem-session">
    <comment>Tandem session</comment>
    <glob pattern="*.tandem"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="application/x-ply">
    <comment>PLY points or mesh</comment>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
