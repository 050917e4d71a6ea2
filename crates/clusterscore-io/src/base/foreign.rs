//! Formats that are not read. Each is refused by name, since some would pass for a table of text.

/// A format that is not read, and a way to convert it.
#[derive(Debug)]
pub struct ForeignFormat {
    pub name: &'static str,
    pub remedy: &'static str,
}

const OTHER_COMPRESSION: ForeignFormat = ForeignFormat { name: "bzip2 or xz", remedy: "Use gzip or zstd." };

const FEATHER: ForeignFormat = ForeignFormat { name: "Arrow IPC (Feather)", remedy: "Save it as Parquet." };

const HDF5: ForeignFormat = ForeignFormat {
    name: "HDF5",
    remedy: "Save one dataset in Python: `numpy.save(\"out.npy\", h5py.File(path)[key][:])`.",
};

const ANNDATA: ForeignFormat = ForeignFormat {
    name: "AnnData (HDF5)",
    remedy: "Save its labels in Python: `anndata.read_h5ad(path).obs.to_csv(\"out.csv\", index_label=\"id\")`.",
};

const MATLAB: ForeignFormat = ForeignFormat {
    name: "a MATLAB file",
    remedy: "Save one variable in MATLAB, with a row for each item: `writematrix(x, \"out.csv\")`. Before version \
             7.3, Python can too: `numpy.save(\"out.npy\", scipy.io.loadmat(path)[name].squeeze())`.",
};

const ARFF: ForeignFormat = ForeignFormat {
    name: "Weka's ARFF",
    remedy: "Convert it in Python: \
             `pandas.DataFrame(scipy.io.arff.loadarff(path)[0]).replace(b\"?\", None).to_parquet(\"out.parquet\")`.",
};

const CD_HIT: ForeignFormat = ForeignFormat {
    name: "CD-HIT's .clstr",
    remedy: "Make it a table: `awk 'BEGIN {print \"id\\tcluster\"} /^>/ {c = $2; next} \
             {gsub(/^>|[.][.][.]$/, \"\", $3); print $3 \"\\t\" c}' in.clstr > out.tsv`.",
};

const MCL_MATRIX: ForeignFormat = ForeignFormat {
    name: "MCL's native format",
    remedy: "Write a line for each cluster, as `mcxdump -icl in.mcl -o out.txt` does, and give that the layout \
             \"clusters\".",
};

const R_DATA: ForeignFormat =
    ForeignFormat { name: "R's own format", remedy: "Load it in R, and save it with `write.csv`." };

/// The foreign format of a file that starts with `signature`, if it has one.
pub fn foreign_format(signature: &[u8], extension: &str) -> Option<ForeignFormat> {
    match signature {
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [0xfd, b'7', b'z', ..] => Some(OTHER_COMPRESSION),
        [0x89, b'H', b'D', b'F', ..] if extension == "h5ad" => Some(ANNDATA),
        [0x89, b'H', b'D', b'F', ..] => Some(HDF5),
        [b'X', b'\n', 0, 0, 0, ..] | [b'R', b'D', b'X', b'2' | b'3', b'\n', b'X', ..] => Some(R_DATA),
        _ if signature.starts_with(b"ARROW1\0") => Some(FEATHER),
        _ if is_matlab(signature) => Some(MATLAB),
        _ if signature.starts_with(b">Cluster ") => Some(CD_HIT),
        _ if memchr::memmem::find(signature, b"(mclheader").is_some() => Some(MCL_MATRIX),
        _ if is_arff(signature, extension) => Some(ARFF),
        _ => None,
    }
}

/// The header is text such as "MATLAB 5.0 MAT-file".
fn is_matlab(signature: &[u8]) -> bool {
    signature.starts_with(b"MATLAB ") && signature.get(11..19) == Some(b"MAT-file")
}

/// `@relation` comes first, below any comments. Those may be longer than the signature.
fn is_arff(signature: &[u8], extension: &str) -> bool {
    let text = String::from_utf8_lossy(signature).to_lowercase();
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    match lines.find(|line| !line.is_empty() && !line.starts_with('%')) {
        Some(line) if line.starts_with("@relation ") || line.starts_with("@relation\t") => true,
        _ => extension == "arff",
    }
}
