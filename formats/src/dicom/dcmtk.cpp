#include "dicom/dcmtk.hpp"

#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>

#include <cmath>
#include <mutex>
#include <utility>

#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

namespace dcmtk_log = dcmtk::log4cplus;

thread_local bool has_jpeg_warning = false;

class JpegWarnings final : public dcmtk_log::Appender {
 public:
  ~JpegWarnings() override { destructorImpl(); }
  void close() override {}

 private:
  // Stray bytes before a marker are harmless, and some scanners write them.
  void append(const dcmtk_log::spi::InternalLoggingEvent& event) override {
    const std::string message = to_lower(event.getMessage().c_str());
    for (const char* const sign : {"premature end", "bad huffman", "bad arithmetic", "instead of rst"})
      has_jpeg_warning = has_jpeg_warning || message.find(sign) != std::string::npos;
  }
};

}  // namespace

void start_dcmtk() {
  static std::once_flag started;
  std::call_once(started, [] {
    dcmtk_log::Logger log = dcmtk_log::Logger::getInstance("dcmtk");
    log.setLogLevel(dcmtk_log::WARN_LOG_LEVEL);
    log.setAdditivity(false);
    log.addAppender(dcmtk_log::SharedAppenderPtr(new JpegWarnings));
    // Archives that do not know an attribute pass it on with the type "unknown".
    dcmEnableUnknownVRConversion.set(OFTrue);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs(EDC_photometricInterpretation, EUC_never);
    DJLSDecoderRegistration::registerCodecs(EJLSUC_never);
  });
}

bool take_jpeg_warning() { return std::exchange(has_jpeg_warning, false); }

std::string text_of(DcmItem* item, const DcmTagKey& tag) {
  OFString text;
  if (item != nullptr) item->findAndGetOFStringArray(tag, text);
  return std::string(trim(text.c_str()));
}

std::optional<double> number_of(DcmItem* item, const DcmTagKey& tag) {
  const std::string text = text_of(item, tag);
  const std::optional<double> number =
      io::parse_real(trim(std::string_view(text).substr(0, text.find('\\'))));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

DcmItem* first_item_of(DcmItem* item, const DcmTagKey& sequence) {
  DcmItem* first = nullptr;
  if (item != nullptr) item->findAndGetSequenceItem(sequence, first);
  return first;
}

}  // namespace tandem::formats
