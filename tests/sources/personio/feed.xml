<?xml version="1.0" encoding="UTF-8"?>
<workzag-jobs>
  <position>
    <id>71</id>
    <name>Koch (m/w/d)</name>
    <office>Köln</office>
    <additionalOffices><office>Bonn</office></additionalOffices>
    <jobDescriptions>
      <jobDescription><name>Aufgaben</name><value><![CDATA[<p>Du kochst für Schulen.</p>]]></value></jobDescription>
      <jobDescription><name>CONTACT_PERSON</name><value><![CDATA[Das Küchenteam]]></value></jobDescription>
    </jobDescriptions>
    <employmentType>permanent</employmentType>
    <schedule>full-or-part-time</schedule>
    <yearsOfExperience>gt-15</yearsOfExperience>
    <createdAt>2026-03-02T09:00:00+00:00</createdAt>
    <salaryInformation><min>3100.00</min><max>3400.00</max><currencyCode>EUR</currencyCode><type>monthly</type></salaryInformation>
  </position>
</workzag-jobs>
