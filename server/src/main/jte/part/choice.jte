@param String name
@param String any
@param java.util.List<String> values
@param String chosen = ""
<select name="${name}" aria-label="${name}">
  <option value="">${any}</option>
  @for(String value : values)
    <option value="${value}" selected="${value.equals(chosen)}">${name.equals("mailbox") ? value : value.replace('_', ' ')}</option>
  @endfor
</select>
